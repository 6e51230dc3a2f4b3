// The menus that take something out of the page: a link, an embed, a file.

import { useSignal } from "@preact/signals";
import { Download, Link } from "lucide-preact";
import { useEffect } from "preact/hooks";
import {
  catalog,
  hasModules,
  isWorking,
  mode,
  range,
  readings,
  showsLog,
} from "../model/controller";
import { against, isCompiling, isLoadingLog, subject, tab } from "../model/controller";
import { requestExport } from "../model/export";
import { offerFrame, offerLinks } from "../model/links";
import type { Offer } from "../model/links";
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
  // Until the next log has been read, the chosen steps have their numbers from the last one.
  if (isCompiling.value) return <p class="prose quiet">Waiting for clang…</p>;
  if (showsLog.value && isLoadingLog.value) return <p class="prose quiet">Reading the log…</p>;
  return <Offers />;
}

function Offers() {
  const offers = useSignal<Offer[] | Error | undefined>(undefined);
  const framed = useSignal<Offer[] | undefined>(undefined);
  useEffect(() => {
    Promise.all([offerLinks(), offerFrame().catch(() => [])]).then(
      ([links, frames]) => ([framed.value, offers.value] = [frames, links]),
      (error: unknown) => (offers.value = error as Error),
    );
  }, []);
  if (offers.value === undefined) return <p class="prose quiet">Packing…</p>;
  if (offers.value instanceof Error) {
    return (
      <p class="prose" role="alert">
        {offers.value.message}
      </p>
    );
  }
  const [first] = offers.value;
  const address = (page: string, fragment = "") => new URL(page, location.href).href + fragment;
  const [inFrame] = framed.value ?? offers.value;
  const frame = address("embed.html", inFrame?.fragment);
  const markup = `<iframe src="${frame}" title="Passlens" width="100%" height="480" style="border: 0"></iframe>`;
  return (
    <div class="prose">
      {first?.part && <p>The whole log is too much for a link, but what is on screen fits.</p>}
      {offers.value.map(({ part, fragment }) => (
        <CopyField label={part ? `Link to this ${part}` : "Link"} text={address("./", fragment)} />
      ))}
      {inFrame && <CopyField label="Frame for another page" text={markup} />}
      {tab.value === "trace" && <p>A frame shows the diff in place of the trace.</p>}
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
  ["Report", "One page of all changes, for a review", "html"],
  ["IR", "The whole module after the passes", "ir"],
  ["SPIR-V", "The same, as a .spv binary", "spv"],
] as const;

function hasBinary(): boolean {
  const language = mode.value === "passes" ? catalog.value : readings.value?.[1];
  return hasModules.value && !against.value && language?.hasBinary === true;
}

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
          {exports
            .filter(([, , kind]) => kind !== "spv" || hasBinary())
            .map(([name, description, kind]) => (
              <button
                disabled={
                  !isWorking.value &&
                  !(kind === "ir" || kind === "spv" ? range.value : subject.value)
                }
                onClick={() => {
                  close();
                  requestExport(kind);
                }}
              >
                <b>{name}</b>{" "}
                <small>
                  {kind === "ir" && (showsLog.value || against.value)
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
