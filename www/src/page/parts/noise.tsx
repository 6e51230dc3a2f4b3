import { ListFilter } from "lucide-preact";
import type { Noise } from "../../engine/protocol";
import { noise } from "../model/controller";
import { Popover } from "../widgets/popover";

const kinds: [Noise, string][] = [
  ["attributes", "Attributes"],
  ["alignment", "Alignment"],
  ["metadata", "Metadata"],
];

/** The switches for attributes, alignment and metadata. */
export function NoiseButton() {
  const { shown, ignored } = noise.value;
  const ignore = (kind: Noise, isIgnored: boolean) => {
    const others = ignored.filter((other) => other !== kind);
    noise.value = { shown, ignored: isIgnored ? [...others, kind] : others };
  };
  const button = (
    <>
      <ListFilter />
      {ignored.length > 0 && <span class="badge accent">{ignored.length}</span>}
    </>
  );
  return (
    <Popover label="Details" button={button} width={330}>
      {() => (
        <div class="form details">
          <label class="switch">
            <input
              type="checkbox"
              checked={shown}
              onChange={({ currentTarget }) => {
                noise.value = { shown: currentTarget.checked, ignored };
              }}
            />
            Show attributes, alignment and metadata
          </label>
          <small>They always show where they are the change.</small>
          <hr />
          <fieldset>
            <legend>Leave out of the comparison</legend>
            {kinds.map(([kind, name]) => (
              <label class="switch">
                <input
                  type="checkbox"
                  checked={ignored.includes(kind)}
                  onChange={({ currentTarget }) => ignore(kind, currentTarget.checked)}
                />
                {name}
              </label>
            ))}
          </fieldset>
        </div>
      )}
    </Popover>
  );
}
