/** Makes a list's buttons one stop of the Tab key. The arrow keys, Home and End move among them. */
export function oneTabStop(list: HTMLElement): HTMLElement {
  const buttons = () => [...list.querySelectorAll<HTMLElement>("button:not([hidden])")];
  function stopAt(stop: EventTarget | null | undefined): void {
    for (const button of buttons()) button.tabIndex = button === stop ? 0 : -1;
  }

  list.addEventListener("focusin", ({ target }) => target instanceof HTMLButtonElement && stopAt(target));
  list.addEventListener("keydown", (event) => {
    const all = buttons();
    const at = all.indexOf(event.target as HTMLElement);
    const moves = {
      ArrowDown: at + 1,
      ArrowRight: at + 1,
      ArrowUp: at - 1,
      ArrowLeft: at - 1,
      Home: 0,
      End: all.length - 1,
    };
    if (!(event.key in moves) || event.altKey || event.metaKey) return;
    event.preventDefault();
    all[moves[event.key as keyof typeof moves]]?.focus();
  });
  // The focus scrolls it, so it needs no stop of its own.
  if (buttons().length > 0) list.tabIndex = -1;
  stopAt(buttons()[0]);
  return list;
}
