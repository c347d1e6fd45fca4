// Rows with the ids, fields and size of syncproof's readings, for the peers. They are made as cheaply as can be,
// because the time counts towards the baseline's start-up.
const REGIONS = ['east', 'west', 'north', 'south', 'central'];
const TYPES = ['residential', 'commercial'];

export const PAGE = 100;

/** Gives the row at each place in a source of `count` rows. */
export function readings(count) {
  const perTick = Math.ceil(count / 12);
  const width = Math.max(3, String(perTick).length);
  const subscribers = Array.from({ length: perTick }, (_, i) => `A${String(i + 1).padStart(width, '0')}`);
  const times = Array.from({ length: 13 }, (_, month) => new Date(Date.UTC(2026, month)).toISOString());
  const periods = times.map((time) => time.slice(0, 7));
  return (n) => {
    const [i, month] = [n % perTick, Math.floor(n / perTick)];
    return {
      id: `${subscribers[i]}:${periods[month]}`,
      tick: month + 1,
      updated_at: times[month + 1],
      subscriber: subscribers[i],
      period: periods[month],
      region: REGIONS[i % 5],
      type: TYPES[i % 2],
      index: 10_000 + ((i * 7919) % 60_000) + 27 * month,
      unit: 'm3',
    };
  };
}

export function allReadings(count) {
  const rowAt = readings(count);
  return Array.from({ length: count }, (_, n) => rowAt(n));
}

/** Gives the path of the page that starts at each place. */
export function pagePaths(count, limit = PAGE) {
  const rowAt = readings(count);
  return (place) => {
    const { tick, id } = place === 0 ? { tick: -1, id: '' } : rowAt(place - 1);
    return `/readings?limit=${limit}&after_tick=${tick}&after_id=${encodeURIComponent(id)}`;
  };
}
