import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { MAX_FILE_MEBIBYTES, TOO_LARGE } from './limits';
import { accessing, STDIN, STDIN_NAME } from './paths';
import { fileError, Source } from './source';

const MAX_BYTES = MAX_FILE_MEBIBYTES * 2 ** 20;
const PIPE_CHUNK_BYTES = 2 ** 16;

/** Windows PowerShell's `>` writes UTF-16. Without a byte order mark, it shows as zero bytes beside ASCII ones. */
const UTF_16_LE = /^(\xff\xfe|[^\0]\0[^\0]\0)/;
const UTF_16_BE = /^(\xfe\xff|\0[^\0]\0[^\0])/;

/** Reads a file, or standard input for `-`, as text with LF line ends. */
export function loadSource(path: string): Source {
  const file = path === STDIN ? STDIN_NAME : path;
  const text = accessing(file, () => (path === STDIN ? readAll(0) : readFile(path)));
  if (text === undefined) throw fileError(file, TOO_LARGE);
  const source = new Source(file, text.replace(/\r\n?/g, '\n').replace(/^\uFEFF+/gm, ''));
  const nul = source.text.indexOf('\0');
  if (nul >= 0) throw source.error(nul, 'this is binary data, not YAML or JSON. If it is compressed, unpack it first');
  return source;
}

function readFile(path: string): string | undefined {
  const descriptor = openSync(path, 'r');
  try {
    // Read as text, a large file leaves no copy of its bytes for the garbage collector.
    return isUtf8File(descriptor) ? readFileSync(descriptor, 'utf8') : readAll(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function isUtf8File(descriptor: number): boolean {
  const stats = fstatSync(descriptor);
  if (!stats.isFile() || stats.size > MAX_BYTES) return false;
  const head = Buffer.alloc(4);
  readSync(descriptor, head, { position: 0 });
  return ![UTF_16_LE, UTF_16_BE].some((start) => start.test(head.toString('latin1')));
}

/** Undefined past the size limit. A pipe has no size, so it is measured as it is read. */
function readAll(descriptor: number): string | undefined {
  const { size } = fstatSync(descriptor);
  if (size > MAX_BYTES) return undefined;
  const chunks: Buffer[] = [];
  for (let total = 0; total <= MAX_BYTES;) {
    const chunk = Buffer.allocUnsafe(Math.max(size - total, PIPE_CHUNK_BYTES));
    const length = readSome(descriptor, chunk);
    if (length === 0) return decode(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
    // A short read is copied, so that a slow writer does not leave many mostly empty chunks.
    chunks.push(length === chunk.length ? chunk : Buffer.from(chunk.subarray(0, length)));
    total += length;
  }
  return undefined;
}

function readSome(descriptor: number, into: Buffer): number {
  for (;;) {
    try {
      return readSync(descriptor, into);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows reports the end of a pipe as an error.
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      // A non-blocking pipe whose writer is slow: sleep for a moment.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

function decode(bytes: Buffer): string {
  const startsWith = (pattern: RegExp): boolean =>
    bytes.length % 2 === 0 && pattern.test(bytes.toString('latin1', 0, 4));
  if (startsWith(UTF_16_LE)) return bytes.toString('utf16le');
  if (startsWith(UTF_16_BE)) return bytes.swap16().toString('utf16le');
  // Names and labels are ASCII, so what a legacy code page garbles is only comments and free text.
  return bytes.toString('utf8');
}
