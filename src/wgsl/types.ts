import {
  type DeclIdent,
  type ExpressionElem,
  type LinkBindings,
  refDecl,
  type StructElem,
  type StructMemberElem,
} from 'wesl/core';
import { LayoutError, type Problem, SourceError, type Span } from '../layout/errors.ts';
import {
  array,
  atomic,
  type AttributedMember,
  type ElementType,
  isScalarName,
  mat,
  type Member,
  requireFixedSize,
  scalar,
  type ScalarType,
  struct,
  vec,
} from '../layout/types.ts';
import type { Constants } from './constants.ts';
import { attempt, attributeOf } from './syntax.ts';

const SHORTHANDS = { f: 'f32', h: 'f16', i: 'i32', u: 'u32' } as const;

/** WGSL's limit on the nesting of composite types. */
const MAX_TYPE_DEPTH = 255;

/** No buffer holds one, but workgroup memory can, in 4 bytes. */
export const BOOL = { kind: 'scalar', name: 'bool', size: 4, align: 4 } as unknown as ScalarType;

/** The types directly inside another. */
export const partsOf = (type: ElementType): ElementType[] =>
  type.kind === 'struct' ? type.members.map((member) => member.type) : 'element' in type ? [type.element] : [];

const depths = new WeakMap<ElementType, number>();

/** Turns the types that a shader spells out into element types, with their sizes and offsets. */
export class TypeReader {
  readonly #declared = new Map<DeclIdent, ElementType | SourceError>();
  #depth = 0;

  /**
   * @param outside types that the text may name without declaring them
   * @param gapIn the first place in a struct where members may be missing from its text
   */
  constructor(
    private readonly bindings: LinkBindings,
    private readonly constants: Constants,
    private readonly outside: readonly ElementType[] = [],
    private readonly gapIn: (node: StructElem) => Problem | undefined = () => undefined,
  ) {}

  read(node: ExpressionElem): ElementType {
    if (node.kind !== 'type' && node.kind !== 'ref') throw SourceError.at(node, 'expected a type');
    const ident = node.kind === 'type' ? node.name : node.ident;
    const declaration = refDecl(ident, this.bindings);
    if (declaration) return this.named(declaration);
    const parameters = (node.kind === 'type' && node.templateParams) || [];
    return this.#nested(node, () => this.#builtin(ident.originalName, parameters, node));
  }

  /** The type that a struct or an alias declares. */
  named(name: DeclIdent): ElementType {
    const node = name.declElem!;
    if (node.kind !== 'struct' && node.kind !== 'alias') {
      throw SourceError.at(node.name, `${name.originalName} is not a type`);
    }
    const type =
      this.#declared.get(name) ??
      attempt(() =>
        this.#nested(node.name, () => (node.kind === 'struct' ? this.#struct(node) : this.read(node.typeRef))),
      );
    this.#declared.set(name, type);
    if (type instanceof SourceError) throw type;
    return type;
  }

  /** Of a struct that cannot be read whole, the members before the first that cannot. */
  leadingMembers(node: StructElem): readonly Member[] {
    const fields = new Map<string, AttributedMember>();
    attempt(() => this.#readMembers(node, fields));
    return fields.size > 0 ? struct('', Object.fromEntries(fields)).members : [];
  }

  #nested(place: Span, read: () => ElementType): ElementType {
    try {
      const type = ++this.#depth > MAX_TYPE_DEPTH ? undefined : located(place, read);
      const depth = type
        ? partsOf(type).reduce((most, part) => Math.max(most, depths.get(part) ?? 0), 0) + 1
        : Infinity;
      if (!type || depth > MAX_TYPE_DEPTH) {
        throw SourceError.at(place, `this type contains itself, or is nested past ${MAX_TYPE_DEPTH} levels`);
      }
      if (!Number.isSafeInteger(type.size)) throw SourceError.at(place, 'this type is past the limit of 2^53 bytes');
      depths.set(type, depth);
      return type;
    } finally {
      this.#depth--;
    }
  }

  #struct(node: StructElem): ElementType {
    const fields = new Map<string, AttributedMember>();
    this.#readMembers(node, fields);
    return struct(node.name.ident.originalName, Object.fromEntries(fields));
  }

  /** Adds to `fields` until it meets a mistake. */
  #readMembers(node: StructElem, fields: Map<string, AttributedMember>): void {
    const owner = node.name.ident.originalName;
    const gap = this.gapIn(node);
    let previous: ElementType | undefined;
    for (const member of node.members) {
      if (gap && gap.start < member.end) break;
      const { name } = member.name;
      if (fields.has(name)) throw SourceError.at(member.name, `${owner} has two members named ${name}`);
      const field = this.#field(member);
      located(member.name, () => {
        if (previous) requireFixedSize(previous, `the member before ${owner}.${name}`);
        struct(owner, { [name]: field });
      });
      fields.set(name, field);
      previous = field.type;
    }
    if (gap) throw new SourceError([gap]);
  }

  #field(member: StructMemberElem): AttributedMember {
    const [size, align] = ['size', 'align'].map((attribute) => {
      const argument = attributeOf(member, attribute)?.[0];
      return argument && this.constants.require(argument, `@${attribute}`);
    });
    return { type: this.read(member.typeRef), size, align };
  }

  #builtin(name: string, [first, second, ...extra]: readonly ExpressionElem[], place: Span): ElementType {
    const shaped = /^(?:vec|mat([234])x)([234])([fhiu])?$/.exec(name);
    const [, columns, rows, shorthand] = shaped ?? [];
    const takes = name === 'array' ? 2 : name === 'atomic' || (shaped && !shorthand) ? 1 : 0;
    const surplus = [first, second, ...extra][takes];
    if (takes > 0 && !first) throw SourceError.at(place, `${name} needs a type, as in ${name}<u32>`);

    const known = takes > 0 || shaped || isScalarName(name);
    if (known && surplus) throw SourceError.at(surplus, `too many parameters for ${name}`);
    if (isScalarName(name)) return scalar(name);
    if (name === 'array')
      return array(this.read(first!), second && this.constants.require(second, "the array's length"));
    if (name === 'atomic') return atomic(this.#scalar(first!, ['u32', 'i32']) as ScalarType<'u32' | 'i32'>);
    if (shaped) {
      const lane = shorthand ? scalar(SHORTHANDS[shorthand as keyof typeof SHORTHANDS]) : this.#scalar(first!);
      const lanes = (digit?: string): 2 | 3 | 4 => Number(digit) as 2 | 3 | 4;
      if (columns && !lane.name.startsWith('f')) throw SourceError.at(place, 'a matrix holds floats');
      return columns ? mat(lanes(columns), lanes(rows), lane) : vec(lanes(rows), lane);
    }
    const outside = this.outside.find((type) => type.name === name);
    if (outside) return outside;
    throw SourceError.at(place, name === 'bool' ? 'bool has no layout in a buffer; use u32' : `unknown type ${name}`);
  }

  #scalar(node: ExpressionElem, allowed?: readonly string[]): ScalarType {
    const type = this.read(node);
    if (type.kind === 'scalar' && (!allowed || allowed.includes(type.name))) return type;
    throw SourceError.at(node, `expected ${allowed?.join(' or ') ?? 'a scalar type'}, not ${type.name}`);
  }
}

function located<T>(place: Span, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof LayoutError ? SourceError.at(place, error.message) : error;
  }
}
