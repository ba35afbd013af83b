import * as M from "@mui/material";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DatePicker, LocalizationProvider, TimeField } from "@mui/x-date-pickers";
import dayjs from "dayjs";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const PORTS = ["Geneva", "Genoa", "Oslo"];
const second = (name) => (_, value) => keep(name, value);
const target = (name) => (event) => keep(name, event.target.value);
const field = (label) => (props) => <M.TextField {...props} label={label} />;

function Order({ close }) {
  return (
    <M.Dialog open onClose={close}>
      <M.DialogTitle>New order</M.DialogTitle>
      <M.DialogContent>
        <M.Autocomplete options={PORTS} onChange={second("Harbour")} renderInput={field("Harbour")} />
        <DatePicker label="Due" referenceDate={dayjs("2027-03-01")} onChange={(day) => keep("Due", day.format("YYYY-MM-DD"))} />
      </M.DialogContent>
      <M.DialogActions><M.Button onClick={() => (keep("Order", "sent"), close())}>Send</M.Button></M.DialogActions>
    </M.Dialog>
  );
}

function App() {
  const [[menu, setMenu], [isOrdering, setOrdering], [tab, setTab]] = [useState(null), useState(false), useState(0)];
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <M.Tabs value={tab} onChange={(_, it) => (setTab(it), keep("Tab", it))}><M.Tab label="Details" /><M.Tab label="History" /></M.Tabs>
      <M.Box sx={{ display: "grid", gridTemplateColumns: "repeat(3, 220px)", gap: 2, mt: 2 }}>
        <M.TextField label="Name" onChange={target("Name")} />
        <M.TextField label="Comment" multiline onBlur={target("Comment")} />
        <M.TextField label="Age" select defaultValue="Ten" onChange={target("Age")}>
          {["Ten", "Twenty"].map((it) => <M.MenuItem key={it} value={it}>{it}</M.MenuItem>)}
        </M.TextField>
        <M.Autocomplete options={PORTS} onChange={second("Port")} renderInput={field("Port")} />
        <M.Autocomplete multiple options={PORTS} onChange={second("Stops")} renderInput={field("Stops")} />
        <M.Slider aria-label="Volume" defaultValue={30} onChangeCommitted={second("Volume")} />
        <DatePicker label="Start" onChange={(day) => keep("Start", day?.format("YYYY-MM-DD"))} />
        <TimeField label="Hour" onChange={(time) => keep("Hour", time?.format("HH:mm"))} />
        <M.RadioGroup row onChange={second("Way")}>
          {["Air", "Boat"].map((it) => <M.FormControlLabel key={it} value={it} label={it} control={<M.Radio />} />)}
        </M.RadioGroup>
        <M.FormControlLabel label="Dark" control={<M.Switch onChange={second("Dark")} />} />
        <M.FormControlLabel label="Agree" control={<M.Checkbox onChange={second("Agree")} />} />
      </M.Box>
      <M.Button onClick={(event) => setMenu(event.currentTarget)}>More</M.Button>
      <M.Menu open={Boolean(menu)} anchorEl={menu} onClose={() => setMenu(null)}>
        <M.MenuItem onClick={() => (setMenu(null), setOrdering(true))}>Order</M.MenuItem>
      </M.Menu>
      <M.Accordion><M.AccordionSummary>Terms</M.AccordionSummary><M.AccordionDetails>No refunds</M.AccordionDetails></M.Accordion>
      {isOrdering && <Order close={() => setOrdering(false)} />}
    </LocalizationProvider>
  );
}

createRoot(root).render(<App />);
