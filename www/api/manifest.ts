/** What the server tells the page whenever the files that it follows have changed. */
export interface Manifest {
  /** The name of the folder that they are in, if that was given. */
  folder?: string;
  files: { name: string; version: string }[];
}
