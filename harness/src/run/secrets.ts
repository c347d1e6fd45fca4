// A client's secrets: the redactor is told what it is given and what it sends, and takes them out of text.
import type { Exchange } from '#recordings/messages/exchange.js';
import { redactor } from '#recordings/redaction/redactor.js';
import { stringifyJson, toBuffer } from '#shared';
import type { Handler } from '#wire/handler.js';
import type { ClientSettings } from '../process/connector.js';

const MOST_SAMPLES = 1000;

export const redact = (text: string): string => redactor.text(text);

export function learnClient({ command, env, files, setup = [], teardown = [], output }: ClientSettings): void {
  const settings = [...Object.values(files ?? {}), output ?? ''].map((it) =>
    typeof it === 'string' ? it : stringifyJson(it as never),
  );
  redactor.learnCommand([...command, ...setup, ...teardown, ...settings], env);
}

/** A credential from a keyring or a vault shows only in requests. One request of each kind is enough to learn it. */
export class RequestSampler {
  readonly #kinds = new Set<string>();
  readonly #samples: { exchange: Exchange }[] = [];

  constructor() {
    redactor.follow(this.#samples);
  }

  watching(handler: Handler): Handler {
    return (incoming) => {
      const { method, base, path, search, headers, body } = incoming;
      const kind = `${method} ${path.replace(/\d/g, '')} ${search.replace(/=[^&]*/g, '')} ${Object.keys(headers)} ${headers.authorization}`;
      if (this.#kinds.size < MOST_SAMPLES && !this.#kinds.has(kind)) {
        this.#kinds.add(kind);
        const request = { method, url: `${base}${path}?${search}`, headers, body: toBuffer(body) };
        this.#samples.push({ exchange: { request, failure: 'unanswered' } });
      }
      return handler(incoming);
    };
  }
}
