import { Router } from 'express';
import type { Sources } from './sources.js';

export function pageRoutes(_sources: Sources): Router {
  return Router();
}
