// Copies a workspace's members with @slack/web-api's paginate. In this folder: syncproof check
import { writeFileSync } from 'node:fs';
import { WebClient } from '@slack/web-api';

const [url, out] = process.argv.slice(2);
if (!url || !out) throw new Error('Usage: node sync.js URL FILE');

const slack = new WebClient(process.env.SLACK_TOKEN, { slackApiUrl: `${url}/api/` });
const members = [];
for await (const page of slack.paginate('users.list')) members.push(...page.members);
writeFileSync(out, JSON.stringify(members));
