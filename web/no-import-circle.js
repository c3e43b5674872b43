import { dirname, relative } from "node:path";
import ts from "typescript";

/** The project's own files that a file imports, each with the place where it is named. */
function importsOf(program, file) {
  return ts.preProcessFile(program.getSourceFile(file)?.text ?? "").importedFiles.flatMap(({ fileName, pos }) => {
    if (!fileName.startsWith(".")) return [];
    const { resolvedModule } = ts.resolveModuleName(fileName, file, program.getCompilerOptions(), ts.sys);
    return resolvedModule ? [{ target: resolvedModule.resolvedFileName, pos }] : [];
  });
}

const graphs = new WeakMap();

/** An ESLint rule. Unlike no-cycle of the import plugins, it also counts an import of types alone. */
export default {
  meta: { type: "problem", messages: { circle: "This import closes a circle: {{ way }}." } },
  create({ filename, sourceCode, report }) {
    const { program } = sourceCode.parserServices;
    const graph = graphs.get(program) ?? graphs.set(program, new Map()).get(program);
    const imports = (file) => graph.get(file) ?? graph.set(file, importsOf(program, file)).get(file);

    function wayBack(file, seen) {
      if (file === filename) return [file];
      if (seen.has(file)) return undefined;
      seen.add(file);
      for (const { target } of imports(file)) {
        const way = wayBack(target, seen);
        if (way) return [file, ...way];
      }
    }

    return {
      Program() {
        for (const { target, pos } of imports(filename)) {
          const way = wayBack(target, new Set())?.map((file) => relative(dirname(filename), file));
          if (way)
            report({ loc: sourceCode.getLocFromIndex(pos), messageId: "circle", data: { way: way.join(" → ") } });
        }
      },
    };
  },
};
