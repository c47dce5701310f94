// The listener on loopback to which the browser comes back.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { SignInFault } from "./store.js";

const PAGE_HEADERS = { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store", connection: "close" };

/** It takes one answer, and only one that has this sign-in's `state`: any page in the browser can reach a local port. */
export class Callback {
  readonly state = randomUUID();
  /** The query of the answer. */
  readonly answer: Promise<URLSearchParams>;
  readonly #url: URL;
  readonly #server = createServer(({ url = "" }, response) => this.#serve(url, response));
  readonly #startPath = `/${randomUUID()}`;
  #address: URL | undefined;
  #page: ServerResponse | undefined;
  #resolve: ((query: URLSearchParams) => void) | undefined;

  constructor(redirectUrl: string) {
    this.#url = new URL(redirectUrl);
    this.answer = new Promise((resolve) => (this.#resolve = resolve));
  }

  /** Gives the redirect address, with its port. */
  async listen(): Promise<string> {
    const { port, hostname } = this.#url;
    await once(this.#server.listen(Number(port), hostname === "[::1]" ? "::1" : "127.0.0.1"), "listening").catch(
      ({ code }: NodeJS.ErrnoException) => {
        const cause =
          code === "EADDRINUSE" ? "is in use: stop the program that listens on it" : `cannot be opened (${code})`;
        throw new SignInFault(`its entry's port ${port} ${cause}`);
      },
    );
    this.#url.port = String((this.#server.address() as AddressInfo).port);
    return this.#url.href;
  }

  /** A local URL that redirects to `address`. A script opens the browser, and must get no text from a server. */
  linkTo(address: URL): string {
    this.#address = address;
    return new URL(this.#startPath, this.#url).href;
  }

  /** Says whether the browser's address, as it came or as the user pasted it, is the answer. */
  accept(address: string): boolean {
    const query = URL.canParse(address, this.#url.href) ? new URL(address, this.#url).searchParams : undefined;
    if (!this.#resolve || query?.get("state") !== this.state) return false;
    this.#resolve(query);
    this.#resolve = undefined;
    return true;
  }

  /** Answers the browser only now, so that its page never reports success for a sign-in that then fails. */
  async close(text: string): Promise<void> {
    const page = this.#page;
    if (page && !page.destroyed) await once(page.writeHead(200, PAGE_HEADERS).end(text), "close");
    this.#server.close().closeAllConnections();
  }

  #serve(path: string, response: ServerResponse): void {
    if (path === this.#startPath && this.#address) response.writeHead(302, { location: this.#address.href }).end();
    else if (this.accept(path)) this.#page = response;
    else response.writeHead(400, PAGE_HEADERS).end("This is not the answer that toolsift is waiting for.");
  }
}
