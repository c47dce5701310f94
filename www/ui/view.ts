/** One of the page's screens. */
export interface View {
  element: HTMLElement;
  /** Called each time it is shown, with what follows `#` in the URL. */
  open?(parameters: URLSearchParams): void;
  /** Takes files that were dropped on the page. */
  drop?(files: File[]): void;
}
