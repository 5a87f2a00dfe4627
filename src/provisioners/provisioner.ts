import { join, resolve } from 'node:path';
import { App } from 'cdk8s';
import { Construct } from 'constructs';
import { PoolPlan } from './shared/pool-plan';
import { isStillInside, mark, markOf, sharedSymbol } from '../constructs/identity';
import { checkPools, INodePool } from '../constructs/pools/pool';
import { blame, refuse } from '../constructs/props';
import { APP_SYNTHS, aroundMethods } from '../constructs/rendering/seam';
import { writeAtomically } from '../input/cluster/write-atomically';

const WRITES = sharedSymbol('writtenFile');

/** What every provisioner takes. */
export interface ProvisionerProps {
  /** The pools to provision: those declared in one `Cluster`, such as `cluster.pools`. */
  readonly pools: INodePool[];
}

/**
 * Turns pools into a provider's configuration, with the labels and taints that intents use.
 *
 * What the provider cannot express is an error where pods would land differently, and otherwise a warning.
 */
export abstract class Provisioner extends Construct {
  /** @internal */
  protected readonly _plans: PoolPlan[];

  /** @internal */
  protected readonly _notes: string[] = [];

  protected constructor(scope: Construct, id: string, props: ProvisionerProps) {
    super(scope, id);
    this._plans = [...new Set(checkPools(this, 'pools', props.pools))].map(
      (pool) => new PoolPlan(this, pool, this._notes),
    );
    const [{ cluster }] = this._plans;
    this._plans
      .find((plan) => plan.cluster !== cluster)
      ?.refuse(`it is in another cluster than ${cluster}. Give each cluster its own provisioner`);

    let printed = false;
    this.node.addValidation({
      validate: () => {
        if (!printed && this._notes.length > 0) {
          console.warn(this._notes.map((note) => `warning ${this.node.path}: ${note}`).join('\n'));
        }
        printed = true;
        return [];
      },
    });
  }

  /** What the configuration leaves out or changes. Synth prints these to stderr, once. */
  public get warnings(): string[] {
    return [...this._notes];
  }
}

/** What every provisioner that writes a file takes. */
export interface FileProvisionerProps extends ProvisionerProps {
  /**
   * Where `app.synth()` writes the file.
   * @default - in the app's `outdir`, named after the construct's path, with an ending that `kubectl apply -f` passes
   * over
   */
  readonly path?: string;
}

/**
 * A provisioner whose configuration is no Kubernetes manifest. It goes in a file of its own, once `app.synth()` has
 * succeeded.
 */
export abstract class FileProvisioner extends Provisioner {
  /** The text of the file. */
  public abstract readonly contents: string;

  /** Where `app.synth()` writes it. */
  public readonly path: string;

  /** @param ending what the default path ends in, such as `.sh` */
  protected constructor(scope: Construct, id: string, props: FileProvisionerProps, ending: string) {
    super(scope, id, props);
    const app = this.node.root as App;
    if (typeof app.synth !== 'function') refuse(this, 'must be inside a cdk8s App');
    this.path = props.path ?? join(app.outdir, this.node.path.toLowerCase().replace(/[^a-z0-9]+/g, '-') + ending);
    const twin = app.node.findAll().find((other) => markOf(other, WRITES) === resolve(this.path));
    if (twin) refuse(this, `${twin} already writes ${this.path}. Give one of them another path`);
    mark(this, WRITES, resolve(this.path));

    aroundMethods(app, APP_SYNTHS, (synth) => {
      // Only `synthYaml` returns something, and it writes no files.
      const yaml = synth();
      if (yaml === undefined && isStillInside(app, this)) this.write();
      return yaml;
    });
  }

  private write(): void {
    const isScript = this.contents.startsWith('#!');
    blame(this, () => writeAtomically(this.path, this.contents, isScript ? 0o777 : 0o666));
  }
}
