import { FolderOpen } from "lucide-preact";
import type { LucideIcon } from "lucide-preact";
import { useRef } from "preact/hooks";
import { IconButton } from "./small";

interface Props {
  icon?: LucideIcon;
  label: string;
  onFiles: (files: File[]) => void;
}

export function FileButton({ icon = FolderOpen, label, onFiles }: Props) {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={icon} label={label} onClick={() => chooser.current?.click()} />
      <input
        ref={chooser}
        type="file"
        hidden
        onChange={({ currentTarget }) => {
          onFiles([...(currentTarget.files ?? [])]);
          // So that the same file can be opened again after it was rebuilt.
          currentTarget.value = "";
        }}
      />
    </>
  );
}
