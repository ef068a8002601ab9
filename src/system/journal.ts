import { dirname } from "pathe";
import { couldNotRun, Failure, messageOf } from "./errors.ts";
import {
  decode,
  ifPresent,
  readDerived,
  readText,
  remove,
  signature,
  stat,
  writeAll,
  writeAtomic,
  writeDerived,
} from "./files.ts";
import { withLockSync } from "./lock.ts";
import { buildId } from "./self.ts";
import { stamp } from "./text.ts";

export type Stamped<Event> = Event & { at: string };

export interface JournalSpec<Event, State> {
  /** One JSON value a line; the first gives the format. Its folder is created on demand. */
  file: string;
  format: number;
  initial(): State;
  /** Folds an event into the state, in place. The state is JSON, and should stay small. */
  apply(state: State, event: Stamped<Event>): void;
  /** What a person can do about a damaged journal. */
  recovery: string;
  /** A second copy somewhere else, from which a lost or altered journal is put back. */
  mirror?: { file: string; onRestore(): Event[] } | undefined;
}

export class DamagedJournal extends Failure {}

interface Folded<State> {
  build: string;
  signature: string;
  state: State;
}

const wholeLines = (text: string) => text.slice(0, text.lastIndexOf("\n") + 1);

function readFrom(path: string, start: number): Uint8Array {
  const file = Deno.openSync(path);
  try {
    const bytes = new Uint8Array(Math.max(file.statSync().size - start, 0));
    file.seekSync(start, Deno.SeekMode.Start);
    for (let at = 0; at < bytes.length;) at += file.readSync(bytes.subarray(at)) ?? bytes.length;
    return bytes;
  } finally {
    file.close();
  }
}

/**
 * An append-only log and the state that it folds to. Reading takes the same time however long the
 * log is, writers take turns under a lock, and a line cut short by a crash counts as never written.
 */
export class Journal<Event, State> {
  constructor(private readonly spec: JournalSpec<Event, State>) {}

  read(): State {
    const { file, mirror } = this.spec;
    const cached = this.cached();
    if (cached) return cached;
    if (!stat(file) && !(mirror && stat(mirror.file))) return this.spec.initial();
    return this.locked(() => this.cached() ?? this.refold());
  }

  /** The state from the log itself, for a decision that must not rest on a cache. */
  verify(): State {
    return this.locked(() => this.refold());
  }

  /**
   * Lets `decide` add events while no one else can. The state that it sees takes in each event as
   * it is added. If it throws, nothing is written.
   */
  update(decide: (state: State, add: (event: Event) => void) => void): State {
    return this.locked(() => this.write(this.cached() ?? this.refold(), decide));
  }

  append(...events: Event[]): State {
    return this.update((_, add) => events.forEach((event) => add(event)));
  }

  /** The newest events, oldest first: back to one that `isFirst` accepts, and `most` at most. */
  recent(isFirst: (event: Stamped<Event>) => boolean = () => false, most = Infinity) {
    const size = stat(this.spec.file)?.size ?? 0;
    for (let window = 2 ** 16;; window *= 8) {
      const text = size ? decode(readFrom(this.spec.file, Math.max(size - window, 0))) : "";
      const events: Stamped<Event>[] = [];
      // The first line is the format's, or a part of one.
      for (const line of text.split("\n").slice(1, -1).reverse()) {
        const event: Stamped<Event> = JSON.parse(line);
        if (events.push(event) >= most || isFirst(event)) return events.reverse();
      }
      if (window >= size) return events.reverse();
    }
  }

  /** Moves the log out of the way, unread, so that a new one can begin. Gives its new name. */
  setAside(): string {
    return this.locked(() => {
      if (this.spec.mirror) remove(this.spec.mirror.file);
      return this.moveAside();
    });
  }

  private moveAside(): string {
    const aside = `${this.spec.file}.${stamp()}.damaged`;
    ifPresent(() => Deno.renameSync(this.spec.file, aside));
    return aside;
  }

  private locked<T>(step: () => T): T {
    Deno.mkdirSync(dirname(this.spec.file), { recursive: true });
    return withLockSync(`${this.spec.file}.lock`, step);
  }

  private cached(): State | undefined {
    const folded = readDerived<Folded<State>>(`${this.spec.file}.state`);
    const valid = folded?.build === buildId() && folded.signature === signature(this.spec.file);
    return valid ? folded.state : undefined;
  }

  private fold(text: string): State {
    const { file, format, recovery } = this.spec;
    const state = this.spec.initial();
    let found = format;
    for (const [at, line] of text.split("\n").slice(0, -1).entries()) {
      try {
        if (at === 0) found = JSON.parse(line).format;
        else this.spec.apply(state, JSON.parse(line));
        if (!Number.isInteger(found)) throw new Error("no format");
      } catch {
        throw new DamagedJournal("could-not-run", `${file}:${at + 1}: the journal is damaged`, [
          recovery,
        ]);
      }
      if (found > format) {
        throw couldNotRun(
          `${file} has format ${found}, and this dualring reads format ${format}`,
          "upgrade dualring",
        );
      }
    }
    return state;
  }

  private refold(): State {
    const { file, format, mirror } = this.spec;
    const raw = readText(file, Infinity) ?? "";
    const text = wholeLines(raw);
    const copy = wholeLines((mirror && readText(mirror.file, Infinity)) ?? "");
    const newer = Number(/^\{"format":\s*(\d+)/.exec(text)?.[1]) > format;
    let state;
    try {
      if (newer || text.startsWith(copy)) state = this.fold(text || (raw && `${raw}\n`));
    } catch (error) {
      if (newer || !copy) throw error;
    }
    if (state) {
      if (raw !== text) writeAtomic(file, text);
      return this.write(state, () => {});
    }
    state = this.fold(copy);
    this.moveAside();
    writeAtomic(file, copy);
    return this.write(state, (_, add) => mirror?.onRestore().forEach((event) => add(event)));
  }

  private write(state: State, decide: (state: State, add: (event: Event) => void) => void): State {
    const { file, format } = this.spec;
    let text = "";
    decide(state, (event) => {
      const line = JSON.stringify({ at: new Date().toISOString(), ...event });
      this.spec.apply(state, JSON.parse(line));
      text += `${line}\n`;
    });
    if (text) {
      if (!stat(file)?.size) writeAtomic(file, `${JSON.stringify({ format })}\n`);
      this.extend(text);
    }
    try {
      const folded: Folded<State> = { build: buildId(), signature: signature(file), state };
      // A rename over an existing file waits for the disk. Readers take a missing one as stale.
      remove(`${file}.state`);
      writeDerived(`${file}.state`, folded);
      this.updateMirror();
    } catch {
      // Both follow from the journal, and the next write that can will catch them up.
    }
    return state;
  }

  private extend(text: string): void {
    const log = Deno.openSync(this.spec.file, { append: true });
    const { size } = log.statSync();
    try {
      writeAll(log, text);
    } catch (error) {
      log.truncateSync(size);
      throw couldNotRun(`Cannot write ${this.spec.file}: ${messageOf(error)}`, "free some space");
    } finally {
      log.close();
    }
  }

  private updateMirror(): void {
    const copy = this.spec.mirror?.file;
    if (!copy) return;
    Deno.writeFileSync(copy, readFrom(this.spec.file, stat(copy)?.size ?? 0), { append: true });
  }
}
