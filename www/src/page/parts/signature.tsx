import type { Piece, SignatureLine } from "../../engine/protocol";
import { selection } from "../model/input";
import { StatusSign } from "../widgets/small";

/** The head of the function, which is where its arguments can be selected. */
export function Signature({ lines }: { lines: SignatureLine[] }) {
  return (
    <div class="signature" role="group" aria-label="Signature" hidden={lines.length === 0}>
      {lines.map(({ status, pieces }) => (
        <p data-status={status}>
          {status !== "same" && <StatusSign status={status} />}
          <code>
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
  );
}

function Token({ piece: { text, kind, changed, target } }: { piece: Piece }) {
  const content = changed ? <mark>{text}</mark> : text;
  if (!target) return <span class={`token-${kind}`}>{content}</span>;
  return (
    <button
      aria-pressed={selection.value?.anchor === target}
      onClick={() => (selection.value = { anchor: target, origin: "picture" })}
    >
      {content}
    </button>
  );
}
