import { GpuMemoryError } from '../layout/errors.ts';
import { runtimeArrayOf } from '../layout/types.ts';
import type { HostLanguage } from '../protocol/structs.ts';
import { type FileProblem, positionOf } from '../source/files.ts';
import { isStageInterface } from '../structs/hints.ts';
import { declareForHost, obstacleTo } from '../structs/hosts/declare.ts';
import { fixedSize, paddingAfter } from '../structs/outline.ts';
import { describeReordering, findReorderings } from '../structs/reorder.ts';
import { type Breach, checkLayouts, describeWorkgroupMemory, workgroupMemoryOf } from '../structs/rules.ts';
import { type Declaration, type Survey, surveyOf } from '../structs/survey.ts';
import { minBindingSize, rowsOf, signatureOf, tabulate, verdictOf } from '../structs/wording.ts';
import { describeProblems, readShaders, type ShaderFlags } from './files.ts';
import { EXIT, type OutputFlags, print } from './output.ts';

export interface LayoutFlags extends OutputFlags, ShaderFlags {
  readonly name?: string;
  readonly host?: HostLanguage;
}

export function layout(path: string, options: LayoutFlags): void {
  const surveys = readShaders(path, options).map(surveyOf);
  const chosen = (survey: Survey): Declaration[] =>
    survey.declarations.filter(({ name, space }) => (options.name ? name === options.name : space !== 'private'));
  const unread = surveys.flatMap((survey) => unreadIn(survey, chosen(survey)));
  if (surveys.flatMap(chosen).length === 0 && unread.length > 0) throw new GpuMemoryError(describeProblems(unread));
  if (surveys.flatMap(chosen).length === 0 && options.name) {
    throw new GpuMemoryError(`${path} has no struct, alias or variable "${options.name}"`);
  }

  if (options.host) {
    if (unread.length > 0) throw new GpuMemoryError(describeProblems(unread));
    if (surveys.filter((survey) => chosen(survey).length > 0).length > 1) {
      throw new GpuMemoryError(`${path} has several shaders: choose one with --shader`);
    }
    const isShared = (each: Declaration): boolean =>
      each.node.kind === 'struct' && !isStageInterface(each) && !obstacleTo(each);
    const declarations = surveys.flatMap(chosen).filter((each) => options.name ?? isShared(each));
    if (declarations.length === 0) throw new GpuMemoryError(`${path} has no struct that a buffer can hold`);
    const code = declareForHost(declarations, options.host);
    return print(options, { code }, () => code.trimEnd());
  }

  const breaches = surveys.flatMap((survey) => checkLayouts(survey));
  const byName = (wanted: (declaration: Declaration) => boolean): Record<string, object> => {
    const described = new Map<string, object>();
    for (const survey of surveys) {
      for (const declaration of chosen(survey).filter(wanted)) {
        // The shaders of one host file may each have a name of their own, or share one.
        const [{ name }, json] = [declaration, toJson(declaration)];
        const clashes = described.has(name) && JSON.stringify(described.get(name)) !== JSON.stringify(json);
        described.set(clashes ? `${name} (${survey.open.name})` : name, json);
      }
    }
    return Object.fromEntries(described);
  };
  const document = {
    structs: byName(({ node }) => node.kind === 'struct'),
    aliases: byName(({ node }) => node.kind === 'alias'),
    variables: byName(({ node }) => node.kind === 'gvar'),
    findings: breaches.map(({ severity, message, ...place }) => ({
      severity,
      file: place.file.path,
      ...positionOf(place),
      message,
    })),
  };
  print(options, document, () => {
    const texts = surveys.flatMap((survey) => describeSurvey(survey, chosen(survey), options.name === undefined));
    return (
      [...texts, describeBreaches(breaches)].filter(Boolean).join('\n\n') || `${path} declares no structs or buffers`
    );
  });
  if (unread.length > 0) throw new GpuMemoryError(describeProblems(unread));
  if (breaches.some(({ severity }) => severity === 'error')) process.exitCode = EXIT.found;
}

/** What leaves a struct unknown, or may hide one. */
function unreadIn({ open, syntaxErrors }: Survey, declarations: readonly Declaration[]): readonly FileProblem[] {
  if (open.refusals.length > 0) return open.refusals;
  const unknown = declarations.flatMap(({ node, unknown }) => (node.kind === 'struct' && unknown) || []);
  const distinct = new Map([...syntaxErrors, ...unknown].map((problem) => [problem.start, problem]));
  return [...distinct.values()].map((problem) => ({ ...open.locate(problem), message: problem.message }));
}

function toJson({ node, type, members, space, unknown }: Declaration): object {
  const figures = type
    ? { size: fixedSize(type), align: type.align, minBindingSize: runtimeArrayOf(type) && minBindingSize(type) }
    : { size: null, align: null, unknown: unknown!.message };
  if (node.kind !== 'struct')
    return { space, type: type?.name, ...figures, stride: type && 'stride' in type ? type.stride : undefined };
  return {
    ...figures,
    members: members.map(({ name, type: own, offset, size, align }, i) => ({
      name,
      type: own.name,
      offset,
      size,
      align,
      stride: own.kind === 'array' || own.kind === 'matrix' ? own.stride : undefined,
      padding: paddingAfter(members, i, type && fixedSize(type)),
    })),
  };
}

function describeSurvey(survey: Survey, declarations: readonly Declaration[], isWhole: boolean): string[] {
  const savings = new Map(findReorderings(survey).map((reordering) => [reordering.declaration, reordering]));
  const texts = declarations.map((declaration) => {
    const rows = declaration.node.kind === 'struct' || !isWhole ? rowsOf(declaration) : [];
    const saving = savings.get(declaration);
    return [
      signatureOf({ declaration }),
      `  ${verdictOf({ declaration })}`,
      ...(rows.length > 0 ? [tabulate(rows, '  ')] : []),
      ...(saving ? [`  ${describeReordering(saving)}.`] : []),
    ].join('\n');
  });
  const memory = (isWhole ? survey.shader.entryPoints : [])
    .map((entry) => workgroupMemoryOf(survey, entry))
    .filter(({ variables }) => variables.length > 0)
    .map(describeWorkgroupMemory);
  const heading = survey.open.name && texts.length > 0 ? [`In shader ${survey.open.name}:`] : [];
  return [...heading, ...texts, memory.join('\n')];
}

const describeBreaches = (breaches: readonly Breach[]): string =>
  describeProblems(breaches.map((breach) => ({ ...breach, message: `${breach.severity}: ${breach.message}` })));
