/** `T` with every field required, at every depth. */
type Whole<T> = unknown extends T
  ? unknown
  : T extends object
  ? { [Key in keyof T]-?: Whole<T[Key]> }
  : T;

/**
 * Ties a stored format to the live type that it is read as. It is `true` only while both have the same fields, and a
 * stored value is a valid `Live`. When it is `false`, add the new field to the stored format's schema, as optional or
 * with a default, so that what earlier releases stored still opens.
 */
export type Mirrors<Stored, Live> = [
  Stored,
  Whole<Stored>,
  Whole<Live>,
] extends [Live, Whole<Live>, Whole<Stored>]
  ? true
  : false;

/** Compiles only if each of its checks is `true`. */
export type AllTrue<Checks extends true[]> = Checks;
