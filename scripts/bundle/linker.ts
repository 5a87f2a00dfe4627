import { Plugin } from 'esbuild';
import { moduleAt, Modules, resolved } from './modules';
import { CORE, partOf } from './parts';

const STAND_IN = 'stand-in';

/** Replaces each module of another part with a stand-in that takes its exports from that part's file. */
export function linker(part: string, modules: Modules): Plugin {
  return {
    name: 'linker',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /./, namespace: STAND_IN }, ({ path }) => ({ path, external: true }));
      onResolve({ filter: /^\./, namespace: 'file' }, ({ path, importer }) => {
        const from = moduleAt(importer);
        const module = modules.has(from) ? resolved(path, from) : undefined;
        return module && partOf(module) !== part ? { path: module, namespace: STAND_IN } : undefined;
      });
      onLoad({ filter: /./, namespace: STAND_IN }, ({ path: module }) => {
        const { exports } = modules.get(module)!;
        const contents =
          partOf(module) === CORE
            ? constants(exports, module)
            : lazyExports(new Map(exports.map((name) => [name, module])));
        return { contents, loader: 'js' };
      });
    },
  };
}

/** An expression that gives a module's exports. */
export function loaderOf(module: string): string {
  return `require("./${partOf(module)}.js")["${module}"]`;
}

/** @param values The module of each name. */
export function lazyExports(values: ReadonlyMap<string, string>): string {
  const modules = [...new Set(values.values())];
  // Asking `require` each time would cost more than most of the calls do.
  const getters = Array.from(
    values,
    ([name, module]) =>
      `  get ${name}() { return (loaded[${modules.indexOf(module)}] ??= ${loaderOf(module)}).${name}; },`,
  );
  return [
    'const loaded = [];',
    'module.exports = {',
    ...getters,
    '};',
    'Object.defineProperty(module.exports, "__esModule", { value: true });',
  ].join('\n');
}

/** The core is loaded in any case, and its functions are called too often to go through a getter. */
function constants(names: readonly string[], module: string): string {
  return [
    `const take = (name) => ${loaderOf(module)}[name];`,
    ...names.map((name) => `export const ${name} = /* @__PURE__ */ take("${name}");`),
  ].join('\n');
}
