await app.click({ id: "datepicker" });
await pickDate(parts(/Select (\S+)/)[0]);
await submit();
