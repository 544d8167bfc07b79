/** Lists by key. `Map.groupBy` needs Node 21. */
export class MultiMap<Key, Item> extends Map<Key, Item[]> {
  add(key: Key, item: Item): void {
    const list = this.get(key);
    if (list) list.push(item);
    else this.set(key, [item]);
  }
}
