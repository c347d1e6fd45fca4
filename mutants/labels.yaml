# Model-labelled, by reading the change. `harmless`: the mutant cannot lose or corrupt a row of its API without exiting
# non-zero. `loses`: how it can. A mutant with no label counts as one that can lose rows.
feed:
  e233a5c6: &wait { harmless: "It changes how long the client waits, or makes it exit non-zero where it would wait." }
  2d7f9dac: *wait
  cd62f568: *wait
  7012c4a7: *wait
  28ab27f7: *wait
  d75accea: &page-size { harmless: "It gets the default page size." }
  6b105d32: { harmless: "With no page the next line raises." }
  f9213d16: &retried { harmless: "It changes which errors are retried. The others, and the last retry, raise." }
  737045a3: *retried
  00e721f3: *retried
  356e7b94: *retried
  88e08dbe: &none { harmless: "The function returns None, and its caller raises." }
  56ccecb7: { harmless: "A bookmark that was not written makes the rename raise." }
  53d52cdb: { loses: "After a write that was cut short, the next row is joined to half a line." }
  57f42da1: { loses: "If the file opens but the write fails, as on a full disk, the bookmark moves past the page." }
  a697617a: &fewer { harmless: "It gives up sooner, and raises." }
  35ea5500: *wait
  82ab77d4: *fewer
  4d991978: { harmless: "A file that cannot be cut cannot be appended to either, which raises." }
  acc1d966: { harmless: "The page before is stored again, and the same cursor is tried again." }
  e95b7655: { harmless: "The bookmark takes effect only at the rename, which still follows the rows." }
  6f55bea6: &everything { harmless: "The bookmark is unused or stays behind, so rows are read again." }
  ddf6a09e: { harmless: "With no page the next line raises." }
  eec5bc92: { harmless: "Neither statement depends on the other." }
  413e0155: { harmless: "Neither statement depends on the other." }
  f785dc05: *fewer
singer-tap:
  85b25e89: { harmless: "The time is declared as text, and keeps its value." }
  7108ab54: *everything
  95c650d7: *everything
  f0cafc6d: *everything
  f9437f6e: { harmless: "The page before is emitted again, and its link asks for the failed page again." }
  acb2bba2: &no-error { harmless: "The statement has no error to swallow." }
  f69f86a5: &pipe { harmless: "Printing fails only if the pipe is closed, and then no later STATE arrives." }
  f8a333a7: *pipe
  2fcad6cc: &empty-page { harmless: "An empty page makes it raise, and no bookmark passes a row that was not emitted." }
  a6aa02b1: *empty-page
  35c11008: *page-size
  787dd561: *everything
  ca5d5912: *everything
  d404f521: *everything
  a320e52e: *everything
  92fc5c04: { harmless: "This API's default order is the one that was asked for." }
  138a7ad4: { loses: "It sends no SCHEMA. A target then has no key, or refuses every record." }
  eb8d1851: { loses: "Its schema forbids the other fields, so a target drops them or refuses the record." }
  cad5855a: { loses: "Its SCHEMA follows the records. A target then has no key for them, or refuses them." }
  b8022eda: *pipe
  72506cfc: { harmless: "The schema says less of types, and the values are as they were." }
  bf9cac76: { harmless: "The schema allows other fields, so the id is kept." }
  645fa5f7: { harmless: "The schema says less of types, and the values are as they were." }
  ae637688: { harmless: "An API that wants the token answers 401, which raises." }
orders:
  82fbdc35: *page-size
  bcce8de1: *everything
  42f2392d: *everything
  86ee3503: *everything
  e960af76: *everything
  c914d14e: &independent { harmless: "Neither statement depends on the other." }
  cc8f211b: *independent
  429f141d: { harmless: "The loop over a missing list throws instead." }
  ec50cf49: *no-error
  0d303510: *no-error
  a9128a66: *no-error
  bf38b4bf: *wait
  b65a7588: *everything
  281e9b5b: *independent
octokit:
  7c2b786f: { harmless: "The answer is then undefined, and the paging code throws on it." }
  c68612dd: &default { harmless: "The request gets the same value from Octokit's defaults." }
  c807c0b7: *default
  ac6285d6: *no-error
  ee8fb83b: { harmless: "The error is still thrown, and ends the listing." }
  b95fe702: &no-409 { harmless: "The client's hook keeps a 409 from reaching this code." }
  5e35217f: *no-409
  276123e1: *no-409
  ed119221: *no-409
  07f0c519: { harmless: "The client never ends a listing early, so the order does not matter." }
  3980dcf3: *page-size
  f0eb3f43: &unreached { harmless: "It changes a branch that this client never takes." }
  99c2c9ac: { loses: "It lists only open issues, so it never sees one close." }
  7b8e0b19: *no-error
  6383157e: *independent
got:
  a0dfc9a6: { harmless: "It is reached only after the last page has been handed on." }
  d3d10571: { harmless: "It allows 10,001 requests in place of 10,000." }
  0d1af138: *no-error
  56a4c33d: *no-error
  51165d61: { harmless: "The condition always holds for this client." }
  419ece31: *unreached
  06f18491: *unreached
  d459be29: { harmless: "A Link header with no next page makes it throw." }
  ba074255: { harmless: "This API's Link header has no relation but next." }
  3791a54e: { harmless: "The only option to merge is the URL, which is set again below." }
  5f5c88fe: *unreached
  2606a76b: *unreached
  cb0b3a69: *unreached
shop:
  18894648: *retried
  a467fb4f: *retried
  04fbb354: *retried
  344788e8: *retried
  421bf2d4: *everything
  3da42421: { harmless: "With no page the next line raises." }
  fd9ec23c: { harmless: "A bookmark that was not written whole makes the rename or the next start raise." }
  e78679df: { harmless: "It also raises for an order that is gone, and saves no bookmark past it." }
  0eac1b03: { loses: "If the file opens but the write fails, as on a full disk, the bookmark moves past the page." }
  4c682ab9: *fewer
  74cec347: *everything
  fbe024e6: *independent
  b911c312: *independent
  311bad2b: { loses: "In one of its files, after a write that was cut short, the next row is joined to half a line." }
stripe:
  acfc939f: { harmless: "A list that is missing or null makes the next lines throw." }
  f92a3af7: *unreached
  7a1dd135: *unreached
  9aa5990b: { harmless: "Each page's rows come in reverse." }
  904072f6: &undefined { harmless: "A missing member means the same to `for await`." }
  ede94708: *undefined
  b5fc44f3: *independent
  2447e7c7: { harmless: "An empty page that promises more makes it loop, and it never exits 0." }
  4270665d: *page-size
  25eabfc6: { harmless: "After an empty page that promises more it lists from the top again." }
  c153fa0e: { harmless: "A list that is missing or null still makes it throw." }
  803ef41b: { harmless: "A list that is missing or null still makes it throw." }
tickets:
  ee8fb17a: { harmless: "The position stays behind, so rows are read again." }
  9b255cf4:
    {
      harmless: "Only a row that lacks a field of the described API could raise. A database that fails fails the position too.",
    }
  b32d8de9: &table { harmless: "Without its table, a later statement raises." }
  68889e67: *table
  976b36ca: &empty { harmless: "An empty page makes it raise, and no position passes a row that was not stored." }
  c4c7788d: *empty
  9df24599: { harmless: "With no page the next line raises." }
  4446bbf4: &apart { harmless: "Neither statement depends on the other." }
  9b8438dd: *apart
  ad68c8c7: { harmless: "It gets the default page size." }
  3ad0e913: { harmless: "The statement has no error to swallow." }
  588d02aa: { harmless: "The page before is stored again, and the same position is tried again." }
  03ba71b8: { harmless: "Its position is the page's first row, so rows are read again." }
  467e25a8: { loses: "If the commit of the last page fails, it exits 0 without that page." }
  d00c4095: { harmless: "A list that is missing or null makes the next lines raise." }
slack:
  aadff53e: *unreached
  934e95c9: *unreached
  c09c529c: { harmless: "The options are undefined, so it throws." }
  63ff2f07: &size { harmless: "It gets the default page size." }
  4b8e1b16: *size
  583b3b5f: { harmless: "Neither statement depends on the other." }
  a9b6890d: { harmless: "The statement has no error to swallow." }
  c6b98762: { harmless: "Both arguments are always given." }
  b514ad14:
    {
      harmless: "The page before comes again, and its cursor asks for the failed page again. With no page before, it throws.",
    }
