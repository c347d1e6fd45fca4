// What kind of call a request is, as far as that shows without a description of the API.

import type { Parts } from '#recordings/matching/parts.js';
import { GRAPHQL_TEXT } from '../../network/reads.js';

export const GRAPHQL_LABEL = /^(JSON (\[\d+\]\.)?query|query query|body)$/;

function graphqlDocuments(parts: Parts): string[] {
  return [...parts].flatMap(([label, value]) => {
    if (!GRAPHQL_LABEL.test(label)) return [];
    return label.startsWith('JSON') ? String(value.startsWith('"') ? JSON.parse(value) : value) : value;
  });
}

export const isGraphql = (parts: Parts): boolean => graphqlDocuments(parts).some((text) => GRAPHQL_TEXT.test(text));
