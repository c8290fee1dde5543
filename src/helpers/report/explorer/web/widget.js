// The notebook's side of the widget: it holds the page in a sandboxed frame, and passes messages to and from Python.
function render({ model, el }) {
  const frame = document.createElement("iframe");
  frame.title = "eventbook explorer";
  frame.sandbox = model.get("_sandbox");
  frame.style = `width:100%;height:${model.get("_height")}px;border:0`;
  frame.srcdoc = model.get("_state").page;

  let shown = frame.srcdoc;
  const update = () => {
    const { page, ...rest } = model.get("_state");
    frame.contentWindow?.postMessage({ eventbook: "update", page: page !== shown && page, ...rest }, "*");
    shown = page;
  };
  const receive = ({ source, data }) => {
    if (source !== frame.contentWindow || !data?.eventbook) return;
    const { rows, ...message } = data;
    // The frame loads its first page again whenever the notebook moves it.
    if (data.eventbook === "ready") {
      shown = frame.srcdoc;
      update();
    } else model.send(message, undefined, rows ? [rows.buffer] : []);
  };
  addEventListener("message", receive);
  model.on("change:_state", update);
  el.append(frame);
  return () => {
    removeEventListener("message", receive);
    model.off("change:_state", update);
  };
}

export default { render };
