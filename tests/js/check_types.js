// Runs `tsc --checkJs` with tsconfig.json, on every file that biome.json does not exempt.
//
// The `tsc` command reports on each file that a checked file imports, even an excluded one. Asking
// the compiler file by file lets typed code import an untyped module, and use its inferred types.
import { readFileSync } from "node:fs";
import { relative, sep } from "node:path";
import ts from "typescript";

/** @type {string[]} */
const biomePatterns = JSON.parse(readFileSync("biome.json", "utf8")).files.includes;

/** @param {string} file */
function isChecked(file) {
  const path = relative(".", file).replaceAll(sep, "/");
  return !biomePatterns.includes(`!${path}`);
}

const settings = JSON.parse(readFileSync("tsconfig.json", "utf8"));
const project = ts.parseJsonConfigFileContent(settings, ts.sys, process.cwd());
const files = project.fileNames.filter(isChecked);
const program = ts.createProgram(files, project.options);
const problems = ts.sortAndDeduplicateDiagnostics([
  ...project.errors,
  ...files.flatMap((file) => ts.getPreEmitDiagnostics(program, program.getSourceFile(file))),
]);

process.stdout.write(ts.formatDiagnostics(problems, ts.createCompilerHost(project.options)));
console.log(`Checked the types of ${files.length} files: ${problems.length} errors.`);
process.exitCode = problems.length === 0 ? 0 : 1;
