/** One of the page's screens. */
export interface View {
  element: HTMLElement;
  /** Called each time it is shown, with what follows `#` in the URL. */
  open?(parameters: URLSearchParams): void;
  /** Takes files that were dropped on the page. Only `transfer` can open a folder, and only until the event ends. */
  drop?(files: File[], transfer: DataTransfer): void;
}
