// The menus that take something out of the page: a link, an embed, a file.

import { useSignal } from "@preact/signals";
import { Download, Link } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { LinkError } from "../../sharing/link";
import { isWorking, requestExport } from "../model/export";
import { mode } from "../model/input";
import { currentLink } from "../model/persistence";
import { range, subject } from "../model/results";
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
              disabled={!isWorking.value && !(kind === "ir" ? range.value : subject.value)}
              onClick={() => {
                close();
                requestExport(kind);
              }}
            >
              <b>{name}</b>{" "}
              <small>
                {kind === "ir" && mode.value === "log"
                  ? "The function after the steps"
                  : description}
              </small>
            </button>
          ))}
        </div>
      )}
    </Popover>
  );
}
