// Shows the answer to "Import from SFTP now" as soon as a worker has given it.
import { fetchedJson, wait } from "../sdm/server.js";

async function isWaiting() {
  try {
    return (await fetchedJson("?progress")).waiting;
  } catch {
    return true; // the server may be restarting
  }
}

for (let pause = 150; await isWaiting(); pause = Math.min(pause * 1.5, 3000)) await wait(pause);
location.reload();
