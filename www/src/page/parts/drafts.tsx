// The menu of drafts. It appears once there is one that is not on screen.

import { useSignal } from "@preact/signals";
import { History, Trash2, X } from "lucide-preact";
import type { Status } from "../../drafts/keeper";
import { draftStatus, keeper } from "../model/persistence";
import { Popover } from "../widgets/popover";
import { IconButton } from "../widgets/small";

const moments = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export function DraftsButton() {
  const { drafts } = draftStatus.value;
  if (drafts.every(({ isShown }) => isShown)) return null;
  const button = (
    <>
      <History />
      <span class="roomy-only">Drafts</span>
    </>
  );
  return (
    <Popover label="Drafts" button={button} width={420}>
      {(close) => (
        <>
          <ul class="drafts">
            {drafts.map((draft) => (
              <DraftRow key={draft.id} draft={draft} close={close} />
            ))}
          </ul>
          <p class="picker-footer">Your work from every tab. It is kept in this browser only.</p>
        </>
      )}
    </Popover>
  );
}

function DraftRow({ draft, close }: { draft: Status["drafts"][number]; close: () => void }) {
  const { id, label, edited, link, choices, isShown } = draft;
  const isAsking = useSignal(false);
  const facts = [
    moments.format(edited),
    link && "from a link",
    choices.mode === "passes" && choices.passes,
  ];
  const open = () => {
    close();
    if (!isShown) keeper.openDraft(id);
  };
  return (
    <li>
      <button class="two-lines" aria-current={isShown} onClick={open}>
        <span>
          <b class="clipped">{label}</b>
          {isShown && <i>on screen</i>}
        </span>
        <small>{facts.filter(Boolean).join(" · ")}</small>
      </button>
      {isAsking.value && (
        <button class="button outlined differs" onClick={() => keeper.removeDraft(id)}>
          Delete for good
        </button>
      )}
      {!isShown && (
        <IconButton
          icon={isAsking.value ? X : Trash2}
          label={isAsking.value ? `Keep ${label}` : `Delete ${label}`}
          onClick={() => (isAsking.value = !isAsking.value)}
        />
      )}
    </li>
  );
}
