import { SlidersHorizontal } from "lucide-preact";
import { noOptions } from "../../controller/choices";
import { options, outcome, rows, setOptions } from "../model/controller";
import { Popover } from "../widgets/popover";

export function OptionsButton() {
  const inUse = Object.values<unknown>(options.value).filter((value) =>
    Array.isArray(value) ? value.length > 0 : value !== undefined && value !== false,
  ).length;
  const button = (
    <>
      <SlidersHorizontal />
      {inUse > 0 && <span class="badge accent">{inUse}</span>}
    </>
  );
  return (
    <Popover label="Run options" button={button} width={360}>
      {() => (
        <div class="form">
          <Switch option="verifyEach" label="Verify after each pass" />
          <Switch option="honourOptnone" label="Leave optnone functions alone, as opt does" />
          <hr />
          <PassChoice option="skipFrom" label="Skip from" />
          <PassChoice option="skipAfter" label="Skip after" />
          <Functions />
          <hr />
          <Bisect />
          <hr />
          <button class="button" disabled={inUse === 0} onClick={() => (options.value = noOptions)}>
            Reset options
          </button>
        </div>
      )}
    </Popover>
  );
}

function Switch({ option, label }: { option: "verifyEach" | "honourOptnone"; label: string }) {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={options.value[option]}
        onChange={(event) => setOptions({ [option]: event.currentTarget.checked })}
      />
      {label}
    </label>
  );
}

function PassChoice({ option, label }: { option: "skipFrom" | "skipAfter"; label: string }) {
  const chosen = options.value[option];
  const names = new Set([...(rows.value ?? []).map((row) => row.name), chosen ?? []].flat());
  return (
    <label>
      {label}
      <select
        value={chosen ?? ""}
        onChange={(event) => setOptions({ [option]: event.currentTarget.value || undefined })}
      >
        <option value="">none</option>
        {[...names].map((name) => (
          <option value={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}

function Functions() {
  return (
    <label>
      Only functions
      <input
        type="text"
        spellcheck={false}
        placeholder="all"
        value={options.value.functions.join(", ")}
        onChange={(event) => {
          const names = event.currentTarget.value.split(",");
          setOptions({
            functions: names.map((name) => name.trim().replace(/^@/, "")).filter(Boolean),
          });
        }}
      />
    </label>
  );
}

function Bisect() {
  const { stopAfter } = options.value;
  return (
    <>
      <label>
        Stop after step
        <input
          type="number"
          min={0}
          placeholder={`all ${outcome.value?.steps.toLocaleString("en") ?? ""}`}
          value={stopAfter ?? ""}
          onInput={({ currentTarget: { valueAsNumber } }) => {
            const valid = Number.isInteger(valueAsNumber) && valueAsNumber >= 0;
            setOptions({ stopAfter: valid ? Math.min(valueAsNumber, 2 ** 31) : undefined });
          }}
        />
      </label>
      <small>For bisecting. A step is one transform on one unit, as numbered in the trace.</small>
    </>
  );
}
