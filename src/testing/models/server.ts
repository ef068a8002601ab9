import { gemini } from "./gemini.ts";
import { messages } from "./messages.ts";
import { responses } from "./responses.ts";
import type { ModelRequest, Reply, Script } from "./script.ts";

const PROTOCOLS = [
  { host: "claude", path: /\/v1\/messages$/, protocol: messages },
  { host: "codex", path: /\/responses$/, protocol: responses },
  { host: "gemini", path: /:streamGenerateContent$/, protocol: gemini },
] as const;

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const STREAM = { headers: { "content-type": "text/event-stream" } };

function refusal({ status, message, headers = {} }: Extract<Reply, { status: number }>): Response {
  const error = { type: ERROR_TYPES[status] ?? "api_error", message: message ?? `mock ${status}` };
  return Response.json({ type: "error", error }, { status, headers });
}

/**
 * A model on loopback that follows a script and speaks the protocol of whichever host calls it.
 * Use it with `await using`. What the script throws is thrown again when it is disposed of.
 */
export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  /** The headers of every request, also of those that asked for no completion. */
  readonly headers: Record<string, string>[] = [];
  readonly url: string;
  readonly #server: Deno.HttpServer<Deno.NetAddr>;
  readonly #closing = Promise.withResolvers<void>();
  readonly #errors: unknown[] = [];

  constructor(public script: Script) {
    this.#server = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      (request) => this.#answer(request),
    );
    this.url = `http://127.0.0.1:${this.#server.addr.port}`;
  }

  async #answer(incoming: Request): Promise<Response> {
    const path = new URL(incoming.url).pathname;
    const headers = Object.fromEntries(incoming.headers);
    this.headers.push(headers);
    const route = PROTOCOLS.find((known) => known.path.test(path));
    const raw = await incoming.text().catch(() => "");
    if (!route || !raw) return refusal({ status: 404 });
    try {
      const { host, protocol } = route;
      const request = { host, path, headers, raw, ...protocol.read(JSON.parse(raw), path) };
      this.requests.push(request);
      const reply = await this.script(request);
      if ("status" in reply) return refusal(reply);
      if ("hang" in reply) return await this.#closing.promise.then(() => refusal({ status: 500 }));
      const { steps, inputTokens } = "steps" in reply
        ? reply
        : { steps: [reply].flat(), inputTokens: 100 };
      return new Response(protocol.write(steps, request, inputTokens), STREAM);
    } catch (error) {
      this.#errors.push(error);
      return refusal({ status: 400, message: `The script failed: ${error}` });
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closing.resolve();
    await this.#server.shutdown();
    if (this.#errors.length > 0) throw this.#errors[0];
  }
}
