const limit = +task.match(/\d+/);
const tests = { less: (n) => n < limit, greater: (n) => n > limit, odd: (n) => n % 2, even: (n) => !(n % 2) };
const fits = tests[task.match(/less|greater|odd|even/)];
do await app.click(named("Generate"));
while (!fits(parseInt(await body())));
await submit();
