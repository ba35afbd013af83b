import { Checkbox, Dialog, DropdownMenu as Menu, RadioGroup, Select, Slider, Switch, Tabs } from "radix-ui";
import { createRoot } from "react-dom/client";

const panel = { background: "#fff", border: "1px solid", padding: 8 };
const square = { display: "block", width: 20, height: 20 };
const kept = (name) => (value) => keep(name, value);

const Choice = ({ name, titles }) => (
  <Select.Root onValueChange={kept(name)}>
    <label htmlFor={name}>{name}</label>
    <Select.Trigger id={name}><Select.Value placeholder="Pick one" /></Select.Trigger>
    <Select.Portal>
      <Select.Content style={panel}>
        <Select.Viewport>
          {titles.map((it) => <Select.Item key={it} value={it}><Select.ItemText>{it}</Select.ItemText></Select.Item>)}
        </Select.Viewport>
      </Select.Content>
    </Select.Portal>
  </Select.Root>
);

createRoot(root).render(
  <form>
    <Tabs.Root defaultValue="Details" onValueChange={kept("Tab")}>
      <Tabs.List>{["Details", "History"].map((it) => <Tabs.Trigger key={it} value={it}>{it}</Tabs.Trigger>)}</Tabs.List>
    </Tabs.Root>
    <Choice name="Fruit" titles={["Apple", "Pear"]} />
    <Choice name="Floor" titles={Array.from({ length: 80 }, (_, it) => `Floor ${it}`)} />
    <label>Dark <Switch.Root style={square} onCheckedChange={kept("Dark")} /></label>
    <label>Agree <Checkbox.Root style={square} onCheckedChange={kept("Agree")} /></label>
    <RadioGroup.Root onValueChange={kept("Way")}>
      {["Air", "Boat"].map((it) => <RadioGroup.Item key={it} value={it} aria-label={it} style={square} />)}
    </RadioGroup.Root>
    <Slider.Root defaultValue={[50]} onValueCommit={([it]) => keep("Volume", it)} style={{ position: "relative", display: "flex", width: 200, height: 20 }}>
      <Slider.Track style={{ flexGrow: 1, background: "#ccc" }} />
      <Slider.Thumb aria-label="Volume" style={{ ...square, background: "red" }} />
    </Slider.Root>
    <Menu.Root>
      <Menu.Trigger>More</Menu.Trigger>
      <Menu.Portal>
        <Menu.Content style={panel}>
          <Menu.Sub>
            <Menu.SubTrigger>Export</Menu.SubTrigger>
            <Menu.Portal><Menu.SubContent style={panel}><Menu.Item onSelect={() => keep("Export", "text")}>As text</Menu.Item></Menu.SubContent></Menu.Portal>
          </Menu.Sub>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
    <Dialog.Root>
      <Dialog.Trigger>Order</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay style={{ position: "fixed", inset: 0, background: "#0008" }} />
        <Dialog.Content aria-describedby={undefined} style={{ ...panel, position: "fixed", top: 150, left: 200 }}>
          <Dialog.Title>New order</Dialog.Title>
          <label>Name <input onChange={(event) => keep("Name", event.target.value)} /></label>
          <Choice name="Harbour" titles={["Genoa", "Oslo"]} />
          <Dialog.Close onClick={() => keep("Order", "sent")}>Send</Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  </form>,
);
