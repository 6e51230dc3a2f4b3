import { useSignal } from "@preact/signals";
import { Check, Copy } from "lucide-preact";

export function CopyButton({ text }: { text: string }) {
  const label = useSignal("Copy");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      label.value = "Copied";
    } catch {
      label.value = "Not allowed: select the text and copy it";
    }
    setTimeout(() => (label.value = "Copy"), 2500);
  };
  return (
    <button class="button outlined" disabled={!text} onClick={() => void copy()}>
      {label.value === "Copied" ? <Check /> : <Copy />}
      {label.value}
    </button>
  );
}

export function CopyField({ label, text }: { label: string; text: string }) {
  return (
    <div class="copy-field">
      <label>
        <b>{label}</b>
        <input
          class="code"
          readOnly
          value={text}
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
      <CopyButton text={text} />
    </div>
  );
}
