import type { DeclarationElem, TextureType, Type } from 'wesl/core';
import type { ElementType } from '../../layout/types.ts';
import { isFloat } from '../../layout/values.ts';
import type { Binding } from '../shader.ts';
import { type Guard, type Term, Varies, varies } from './terms.ts';
import { lanewise, type Operations, partOf, type Value } from './values.ts';

/** One use of an index, or of a texel's coordinate on one axis. */
export interface Indexing {
  readonly index: Term;
  /** A constant, or an `extent` input. */
  readonly length: Term;
  readonly guard: Guard | undefined;
  /** Undefined for an array in a variable. */
  readonly binding?: Binding;
}

export interface Access {
  readonly binding: Binding;
  readonly writes: boolean;
  readonly guard: Guard | undefined;
}

/** Part of a variable. A step of its path is a member or a lane, or undefined for some element of an array. */
interface VariablePlace {
  readonly variable: DeclarationElem;
  readonly path: readonly (number | undefined)[];
}

interface BindingPlace {
  readonly binding: Binding;
  /** Undefined for a texture or a sampler. */
  readonly type?: ElementType;
  readonly member: readonly string[];
  readonly lane?: number;
  readonly indices: readonly Term[];
}

/** What a reference or a pointer leads to. */
export type Place = VariablePlace | BindingPlace;

export const isPlace = (item: Value | Place): item is Place => 'variable' in item || 'binding' in item;

/** The axes of a texture that its coordinates name. An array's layer is the next. */
export const rankOf = ({ name }: TextureType): number => (name.includes('1d') ? 1 : name.includes('3d') ? 3 : 2);

type Variables = ReadonlyMap<DeclarationElem, Value>;

const isSharedValue = (variable: DeclarationElem): boolean =>
  variable.kind === 'gvar' &&
  variable.template?.[0]?.name === 'workgroup' &&
  variable.name.typeRef?.name.originalName !== 'array';

/** What a kernel's variables hold at one point, and a record of all that it has done to its bindings so far. */
export class Memory {
  variables = new Map<DeclarationElem, Value>();
  guard: Guard | undefined;
  /** Off while a loop's body is only being tried. */
  recording = true;
  readonly indexings: Indexing[] = [];
  readonly accesses: Access[] = [];

  constructor(private readonly operations: Operations) {}

  extent(binding: Binding, axis = 0): Term {
    return this.operations.terms.input(`${binding.name} ${axis}`, { kind: 'extent', binding, axis, integer: true });
  }

  /** A struct's member or a vector's lane, by number. */
  part(place: Place, index: number): Place {
    if ('variable' in place) return { ...place, path: [...place.path, index] };
    const { type } = place;
    if (type?.kind !== 'struct')
      return { ...place, type: type && 'element' in type ? type.element : type, lane: index };
    const member = type.members[index]!;
    return { ...place, type: member.type, member: [...place.member, member.name] };
  }

  element(place: Place, index: Term, container: Type): Place {
    if (container.kind === 'vector' && index.value !== undefined) return this.part(place, index.value);
    if ('variable' in place) {
      this.noteIndex(index, container);
      return container.kind === 'vector' ? this.part(place, 0) : { ...place, path: [...place.path, undefined] };
    }
    const { binding, type } = place;
    if (!type || !('element' in type)) return place;
    const length = type.length === undefined ? this.extent(binding) : this.operations.terms.constant(type.length);
    if (this.recording) this.indexings.push({ index, length, guard: this.guard, binding });
    return type.kind === 'vector'
      ? this.part(place, 0)
      : { ...place, type: type.element, indices: [...place.indices, index] };
  }

  noteIndex(index: Term, container: Type): void {
    if (!this.recording || container.kind !== 'array' || container.count === undefined) return;
    this.indexings.push({ index, length: this.operations.terms.constant(container.count), guard: this.guard });
  }

  noteTexel(binding: Binding, axis: number, index: Term): void {
    if (this.recording) this.indexings.push({ index, length: this.extent(binding, axis), guard: this.guard, binding });
  }

  noteAccess(binding: Binding, writes: boolean): void {
    if (this.recording) this.accesses.push({ binding, writes, guard: this.guard });
  }

  load(place: Place): Value {
    if ('binding' in place) {
      this.noteAccess(place.binding, false);
      return this.#contents(place);
    }
    const whole = this.variables.get(place.variable) ?? this.operations.terms.constant(0);
    return place.path.reduce<Value>((value, step) => (step === undefined ? value : partOf(value, step)), whole);
  }

  /** @param type of the whole variable, which tells how many parts each level has */
  store(place: Place, value: Value, type: Type): void {
    if ('binding' in place) return this.noteAccess(place.binding, true);
    const replace = (old: Value, outer: Type, [step, ...rest]: VariablePlace['path'], left: number): Value => {
      if (left === 0) return value;
      if (outer.kind === 'array') return this.operations.oneOf([old, replace(old, outer.elem, rest, left - 1)]);
      const parts =
        outer.kind === 'struct'
          ? outer.members.map((member) => member.type)
          : outer.kind === 'vector'
            ? Array<Type>(outer.size).fill(outer.elem)
            : undefined;
      if (!parts) return this.operations.unknown(outer, [old, value]);
      return parts.map((inner, i) => (i === step ? replace(partOf(old, i), inner, rest, left - 1) : partOf(old, i)));
    };
    const { variable, path } = place;
    this.variables.set(variable, replace(this.load({ variable, path: [] }), type, path, path.length));
  }

  /** Joins the variables of a branch not taken under `condition` into those of the one that was. */
  merge(condition: Term, otherwise: Variables, before: Variables): void {
    const { terms } = this.operations;
    for (const variable of new Set([...this.variables.keys(), ...otherwise.keys()])) {
      const values = [this.variables, otherwise].map((state) => state.get(variable) ?? terms.constant(0));
      // What one lane writes to a lone value in workgroup memory, every lane reads.
      const written = values.filter((value) => value !== (before.get(variable) ?? terms.constant(0)));
      if (written.length === 1 && varies(condition, Varies.byLane) && isSharedValue(variable)) {
        this.variables.set(variable, written[0]!);
      } else if (values[0] !== values[1])
        this.variables.set(
          variable,
          lanewise(values, (a, b) => terms.apply('select', condition, a, b)),
        );
    }
  }

  #contents(place: BindingPlace): Value {
    const { terms } = this.operations;
    const { binding, type, member, indices } = place;
    if (!type) return terms.unknown(Varies.byData);
    if (type.kind === 'struct') return type.members.map((_, i) => this.#contents(this.part(place, i) as BindingPlace));
    if (type.kind === 'vector')
      return Array.from({ length: type.length! }, (_, i) => this.#contents(this.part(place, i) as BindingPlace));
    if ('element' in type)
      return this.#contents({ ...place, type: type.element, indices: [...indices, terms.unknown(0n)] });

    const lane = indices.length === 0 ? place.lane : undefined;
    const integer = type.kind === 'atomic' || !isFloat(type);
    const input = terms.input(memberKey(binding.name, member, lane), {
      kind: 'member',
      binding,
      member,
      lane,
      integer,
    });
    return indices.length === 0 ? input : terms.apply('load', input, terms.constant(place.lane ?? 0), ...indices);
  }
}

export const memberKey = (binding: string, member: readonly string[], lane?: number): string =>
  `${[binding, ...member].join('.')}${lane === undefined ? '' : `[${lane}]`}`;
