// Copies an account's customers with the Stripe SDK's auto-pagination. In this folder: syncproof check
import { writeFileSync } from 'node:fs';
import Stripe from 'stripe';

const [host, port, out] = process.argv.slice(2);
if (!host || !port || !out) throw new Error('Usage: node sync.js HOST PORT FILE');

const stripe = new Stripe(process.env.STRIPE_KEY, { host, port, protocol: 'http', telemetry: false });
const customers = [];
for await (const customer of stripe.customers.list({ limit: 100 })) customers.push(customer);
writeFileSync(out, JSON.stringify(customers));
