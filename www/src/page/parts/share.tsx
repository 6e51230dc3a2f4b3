// The menus that take something out of the page: a link, an embed, a file.

import { useSignal } from "@preact/signals";
import { Download, Link } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { isAssembly } from "../../editor/tokens";
import { ignoreAbandoned } from "../../engine/client";
import type { Format } from "../../engine/protocol";
import { download, rasterise } from "../../sharing/files";
import type { LinkError } from "../../sharing/link";
import { mode, tab } from "../model/input";
import { currentLink } from "../model/persistence";
import { engine, range, subject, unfolding } from "../model/results";
import { theme } from "../model/theme";
import { CopyField } from "../widgets/copy";
import { Popover } from "../widgets/popover";

export function ShareButton() {
  const button = (
    <>
      <Link />
      <span class="wide-only">Share</span>
    </>
  );
  return (
    <Popover label="Share" button={button} width={460}>
      {() => <Share />}
    </Popover>
  );
}

function Share() {
  const fragment = useSignal<string | LinkError | undefined>(undefined);
  useEffect(() => {
    currentLink().then(
      (made) => (fragment.value = made),
      (error: unknown) => (fragment.value = error as LinkError),
    );
  }, []);
  if (fragment.value === undefined) return <p class="prose quiet">Packing…</p>;
  if (fragment.value instanceof Error) {
    return (
      <p class="prose" role="alert">
        {fragment.value.message}
      </p>
    );
  }
  const [link, frame] = ["./", "embed.html"].map(
    (page) => new URL(page, location.href).href + String(fragment.value),
  );
  const markup = `<iframe src="${frame}" title="Passlens" width="100%" height="480" style="border: 0"></iframe>`;
  return (
    <div class="prose">
      <CopyField label="Link" text={link ?? ""} />
      {mode.value !== "log" && <CopyField label="Frame for another page" text={markup} />}
      <small>
        The link holds your IR and all your choices after its #, which browsers send to no server. A
        page that allows scripts can use <a href="manual/embedding.html">the element</a> instead of
        a frame.
      </small>
    </div>
  );
}

const exports = [
  ["SVG", "The picture, for any size", "svg"],
  ["PNG", "The picture, as pixels", "png"],
  ["DOT", "The diff, for Graphviz", "dot"],
  ["IR", "The whole module after the passes", "ir"],
] as const;

export function ExportButton() {
  const button = (
    <>
      <Download />
      <span class="wide-only">Export</span>
    </>
  );
  return (
    <Popover label="Export" button={button} width={280}>
      {(close) => (
        <div class="menu">
          {exports.map(([name, description, kind]) => (
            <button
              disabled={!(kind === "ir" ? range.value : subject.value)}
              onClick={() => {
                close();
                (kind === "ir" ? saveIr() : savePicture(kind)).catch(ignoreAbandoned);
              }}
            >
              <b>{name}</b> <small>{description}</small>
            </button>
          ))}
        </div>
      )}
    </Popover>
  );
}

async function saveIr(): Promise<void> {
  const text = range.value && (await engine.call("print", [undefined, range.value.to]));
  if (text === undefined) return;
  download(isAssembly(text) ? "result.spvasm" : "result.ll", new Blob([text]));
}

async function savePicture(kind: "svg" | "png" | "dot"): Promise<void> {
  if (!subject.value) return;
  const name = tab.value === "calls" ? undefined : subject.value.name;
  const view = tab.value === "before" || tab.value === "after" ? tab.value : "unified";
  const folding = unfolding.folding.value;
  const scene = await engine.call("draw", [name, subject.value.range, view, folding]);
  const format: Format = kind === "dot" ? "dot" : "svg";
  const text = scene && (await engine.call("document", [scene.id, format, view, theme.value]));
  if (text === undefined) return;
  const file = new Blob([text], { type: format === "svg" ? "image/svg+xml" : "text/vnd.graphviz" });
  download(
    `${(name ?? "calls").slice(0, 80)}.${kind}`,
    kind === "png" ? await rasterise(file) : file,
  );
}
