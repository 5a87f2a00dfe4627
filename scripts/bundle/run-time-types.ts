import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Plugin } from 'esbuild';
import { moduleAt, Modules, PROJECT, publicValuesOf } from './modules';

/**
 * Gives each public class the type by which jsii's other languages know its instances, as the jsii compiler does. It
 * gives back its name too, since esbuild renames a class that refers to itself.
 */
export function runTimeTypes(modules: Modules): Plugin {
  const { name: assembly, version } = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'));
  const values = publicValuesOf(modules);
  return {
    name: 'run-time-types',
    setup({ onLoad }) {
      onLoad({ filter: /\.ts$/, namespace: 'file' }, ({ path }) => {
        const source = readFileSync(path, 'utf8');
        const tags = Array.from(source.matchAll(/^export (?:abstract )?class (\w+)/gm), ([, name]) => name)
          .filter((name) => values.get(name) === moduleAt(path))
          .map((name) => {
            const type = JSON.stringify({ fqn: `${assembly}.${name}`, version });
            return `Object.defineProperties(${name}, { name: { value: "${name}" }, [Symbol.for("jsii.rtti")]: { value: ${type} } });`;
          });
        return { contents: [source, ...tags].join('\n'), loader: 'ts' };
      });
    },
  };
}
