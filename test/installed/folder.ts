import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

export const PROJECT = join(__dirname, '..', '..');

export interface Result {
  readonly passed: boolean;
  /** Standard output, then standard error. */
  readonly output: string;
}

/** A folder outside the checkout, and the environment of the commands that run in it. */
export class Folder {
  /** It is removed when the process ends. */
  public static scratch(): Folder {
    const path = mkdtempSync(join(tmpdir(), 'cdk8s-placement-'));
    process.on('exit', () => rmSync(path, { recursive: true, force: true }));
    return new Folder(path, {
      ...process.env,
      CDK8S_CHECK_UPGRADE: 'false',
      JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION: '20',
      // Packing the checkout would otherwise compile it again.
      npm_config_ignore_scripts: 'true',
      npm_config_audit: 'false',
      npm_config_fund: 'false',
    });
  }

  private constructor(
    public readonly path: string,
    public readonly env: NodeJS.ProcessEnv,
  ) {}

  /** A folder inside this one, which starts with the same environment. */
  public child(name: string): Folder {
    const path = join(this.path, name);
    mkdirSync(path, { recursive: true });
    return new Folder(path, { ...this.env });
  }

  public copyExample(name: string): void {
    cpSync(join(PROJECT, 'examples', name), this.path, {
      recursive: true,
      filter: (path) => !/\/(dist|target)$/.test(path),
    });
  }

  public prependToPath(programs: string): void {
    this.env.PATH = `${programs}${delimiter}${this.env.PATH}`;
  }

  public read(file: string): string {
    return readFileSync(join(this.path, file), 'utf8');
  }

  public write(file: string, text: string): void {
    writeFileSync(join(this.path, file), text);
  }

  public replace(file: string, pattern: string | RegExp, replacement: string): void {
    const before = this.read(file);
    const after = before.replace(pattern, replacement);
    if (after === before) throw new Error(`${file} does not have ${pattern}`);
    this.write(file, after);
  }

  public attempt(program: string, ...args: string[]): Promise<Result> {
    return new Promise((resolve) => {
      execFile(program, args, { cwd: this.path, env: this.env, maxBuffer: Infinity }, (error, stdout, stderr) =>
        resolve({ passed: !error, output: stdout + stderr || (error?.message ?? '') }),
      );
    });
  }

  /** What a command that has to succeed prints. */
  public async run(program: string, ...args: string[]): Promise<string> {
    const { passed, output } = await this.attempt(program, ...args);
    if (!passed) throw new Error(`${[program, ...args].join(' ')} failed:\n${output}`);
    return output;
  }
}
