// Copies a repository's issues with Octokit's paginate plugin. In this folder: syncproof check
import { writeFileSync } from 'node:fs';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { stringify } from 'lossless-json';

const [url, out] = process.argv.slice(2);
if (!url || !out) throw new Error('Usage: node sync.js URL FILE');

const octokit = new (Octokit.plugin(paginateRest))({ baseUrl: url, auth: process.env.GITHUB_TOKEN });
const issues = await octokit.paginate('GET /repos/{owner}/{repo}/issues', {
  owner: 'example',
  repo: 'shop',
  state: 'all',
  per_page: 100,
});
// Octokit gives an integer above 2^53 as a BigInt, which JSON.stringify refuses.
writeFileSync(out, stringify(issues));
