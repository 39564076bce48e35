// The latest stretch of history, kept current while a view needs it, and bounded.
import { useMemo, useState } from "../../vendor/vendor.js";
import { boot, request, storeUrl } from "../api.js";
import { connection, position } from "../model/store.js";
import { useLoaded } from "../ui/hooks.js";

/** @import { TimelineEvent } from "../types.js" */
/** @typedef {{ entries: TimelineEvent[], begins: number, position: number, more: boolean }} HistoryPage */

const PAGE = 2000;
const REFRESH_MS = 200;
/** @type {TimelineEvent[]} */
const NO_ENTRIES = [];

/**
 * @param {Record<string, any>} filters They are those of `get_history`.
 * @returns {Promise<HistoryPage>}
 */
export const fetchActivity = (filters) =>
  request(`${storeUrl(boot.store ?? "")}/activity?${new URLSearchParams(filters)}`);

/**
 * Fetches only what is new, unless an undo or a new beginning has changed the known entries.
 * @param {HistoryPage | undefined} known
 * @param {number} limit
 */
async function catchUp(known, limit) {
  if (!known) return fetchActivity({ limit });
  const fresh = await fetchActivity({ limit, since: known.position });
  const beganAnew = fresh.position < known.position || fresh.begins !== known.begins;
  if (beganAnew || fresh.entries.some((entry) => entry.is_undo)) return fetchActivity({ limit });
  if (!fresh.entries.length) return { ...known, position: fresh.position };
  const all = [...known.entries, ...fresh.entries];
  const more = known.more || fresh.more || all.length > limit;
  return { ...fresh, entries: all.slice(-limit), more };
}

export function useHistory() {
  const [limit, setLimit] = useState(PAGE);
  const live = connection.value === "live";
  const cache = useMemo(() => /** @type {{ page?: HistoryPage }} */ ({}), [live, limit]);
  const load = async () => (cache.page = await catchUp(cache.page, limit));
  const { data, error } = useLoaded(load, [cache, position.value], REFRESH_MS);
  return {
    entries: data?.entries ?? NO_ENTRIES,
    more: data?.more ?? false,
    loading: !data && !error,
    error: error?.message,
    loadEarlier: () => setLimit(limit + PAGE),
  };
}
