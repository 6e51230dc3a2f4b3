import { useSignal } from "@preact/signals";
import { ChevronDown, ChevronUp } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Piece, SignatureLine } from "../../engine/protocol";
import { selected, selection } from "../model/controller";
import { IconButton, StatusSign } from "../widgets/small";

/** The head of the function, where its arguments can be selected. It is one line until opened. */
export function Signature({ line, sides }: { line: Piece[]; sides: SignatureLine[] }) {
  const [isOpen, isCut] = [useSignal(false), useSignal(false)];
  const brief = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const code = brief.current;
    if (!code) return;
    const observer = new ResizeObserver(() => (isCut.value = code.scrollWidth > code.clientWidth));
    observer.observe(code);
    return () => observer.disconnect();
  }, [line, isOpen.value]);
  const isChanged = sides.length > 1;
  const status = isChanged ? "changed" : (sides[0]?.status ?? "same");
  return (
    <div class="signature" role="group" aria-label="Signature" hidden={sides.length === 0}>
      <div>
        {(isOpen.value ? sides : [{ status, pieces: line }]).map(({ status, pieces }) => (
          <p data-open={isOpen.value}>
            {status !== "same" && <StatusSign status={status} />}
            <code ref={isOpen.value ? null : brief}>
              {pieces.map((piece) => (
                <>
                  {piece.space && " "}
                  <Token piece={piece} />
                </>
              ))}
            </code>
          </p>
        ))}
      </div>
      {(isOpen.value || isCut.value || isChanged) && (
        <IconButton
          icon={isOpen.value ? ChevronUp : ChevronDown}
          label={isOpen.value ? "Close the signature" : "Open the signature"}
          onClick={() => (isOpen.value = !isOpen.value)}
        />
      )}
    </div>
  );
}

function Token({ piece: { text, kind, change, target, whole } }: { piece: Piece }) {
  const content = change ? <mark data-status={change}>{text}</mark> : text;
  if (!target) {
    return (
      <span class={`token-${kind}`} title={whole}>
        {content}
      </span>
    );
  }
  return (
    <button
      aria-pressed={selected.value?.anchor === target}
      onClick={() => (selection.value = { anchor: target, origin: "picture" })}
    >
      {content}
    </button>
  );
}
