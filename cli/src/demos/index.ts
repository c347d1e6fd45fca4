import type { Demo } from './demo.js';
import { ingestion } from './ingestion.js';
import { lateRows } from './late-rows.js';
import { marker } from './marker.js';
import { offset } from './offset.js';
import { pageSize } from './page-size.js';
import { ties } from './ties.js';

export const DEMOS: Demo[] = [ties, ingestion, pageSize, marker, lateRows, offset];
