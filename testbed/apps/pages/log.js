let lines = "", sending = Promise.resolve();
function log(widget, event, fields) {
  lines += JSON.stringify({ widget, event, ...fields }) + "\n";
  sending = sending.then(() => {
    const body = lines;
    lines = "";
    return body && fetch("/", { method: "POST", body });
  });
}
