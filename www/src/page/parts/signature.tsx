import type { Piece, SignatureLine } from "../../engine/protocol";
import { selected, selection } from "../model/controller";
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
  // A mangled name would leave no room for the arguments.
  const short = text.length > 48 ? `${text.slice(0, 28)}…${text.slice(-16)}` : text;
  const content = changed ? <mark>{short}</mark> : short;
  if (!target)
    return (
      <span class={`token-${kind}`} title={short === text ? undefined : text}>
        {content}
      </span>
    );
  return (
    <button
      aria-pressed={selected.value?.anchor === target}
      onClick={() => (selection.value = { anchor: target, origin: "picture" })}
    >
      {content}
    </button>
  );
}
