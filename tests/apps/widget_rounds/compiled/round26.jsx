import {
  AMOUNT,
  ANY_CONTROL,
  CITIES,
  COLOURS,
  DAY,
  FAR_CITY,
  iso,
  LEVEL,
  labelled,
  load,
  react,
  show,
  TAGS,
  TICK,
  TWO_COLOURS,
  unwrapped,
  vue,
} from "../page.jsx";

show({
  "splunk/several": {
    ...TWO_COLOURS,
    async mount() {
      const Select = unwrapped(await import("@splunk/react-ui/Multiselect"));
      const Theme = unwrapped(await import("@splunk/themes/SplunkThemeProvider"));
      return react([], (value, set) => (
        <Theme colorScheme="light">
          <Select placeholder="Colours" values={value} onChange={(_, { values }) => set(values)}>
            {COLOURS.map((one) => (
              <Select.Option key={one} label={one} value={one} />
            ))}
          </Select>
        </Theme>
      ));
    },
  },
  "salt/one": {
    ...FAR_CITY,
    async mount() {
      await load("@salt-ds/theme/index.css");
      const { ComboBox, Option, SaltProvider } = await import("@salt-ds/core");
      return react(null, (_, set) => (
        <SaltProvider>
          <ComboBox aria-label="City" onSelectionChange={(_, [city]) => set(city)}>
            {CITIES.map((city) => (
              <Option key={city} value={city} />
            ))}
          </ComboBox>
        </SaltProvider>
      ));
    },
  },
  "itwin/slider": {
    ...LEVEL,
    async mount() {
      await load("@itwin/itwinui-react/styles.css");
      const { Slider, ThemeProvider } = await import("@itwin/itwinui-react");
      return react(10, (value, set) => (
        <ThemeProvider theme="light">
          <Slider values={[value]} onChange={([level]) => set(level)} />
        </ThemeProvider>
      ));
    },
  },
  "commercetools/date": {
    ...DAY,
    async mount() {
      const DateInput = unwrapped(await import("@commercetools-uikit/date-input"));
      const { IntlProvider } = await import("react-intl");
      return react("", (value, set) => (
        <IntlProvider locale="en">
          <DateInput value={value} onChange={({ target }) => set(target.value)} />
        </IntlProvider>
      ));
    },
  },
  "cms/one": {
    ...FAR_CITY,
    target: ANY_CONTROL,
    async mount() {
      await load("@cmsgov/design-system/dist/css/index.css", "@cmsgov/design-system/dist/css/core-theme.css");
      const { Dropdown } = await import("@cmsgov/design-system");
      return react("City 1", (value, set) => (
        <Dropdown
          label="City"
          name="city"
          options={labelled(CITIES)}
          value={value}
          onChange={({ target }) => set(target.value)}
        />
      ));
    },
  },
  "garden-date/date": {
    ...DAY,
    async mount() {
      const { ThemeProvider } = await import("@zendeskgarden/react-theming");
      const { DatePicker } = await import("@zendeskgarden/react-datepickers");
      const state = react(undefined, (value, set) => (
        <ThemeProvider>
          <DatePicker value={value} onChange={set}>
            <input aria-label="Date" />
          </DatePicker>
        </ThemeProvider>
      ));
      return () => iso(state());
    },
  },
  "uiw/code": {
    run: ["fill", "407193"],
    want: "407193",
    async mount() {
      const { PinCode } = await import("uiw");
      const state = react(Array(6).fill(""), (value, set) => <PinCode value={value} onChange={set} />);
      return () => state().join("");
    },
  },
  "kong/several": {
    ...TWO_COLOURS,
    target: ANY_CONTROL,
    async mount() {
      await load("@kong/kongponents/dist/kongponents.css");
      const components = { Box: (await import("@kong/kongponents")).KMultiselect };
      return vue([], `<Box v-model="value" :items="items" label="Colours" />`, {
        components,
        items: labelled(COLOURS),
      });
    },
  },
  "layui-vue/date": {
    ...DAY,
    async mount() {
      await load("@layui/layui-vue/lib/index.css");
      const use = [unwrapped(await import("@layui/layui-vue"))];
      return vue("", `<lay-date-picker v-model="value" placeholder="Date" />`, { use });
    },
  },
  "fes/one": {
    ...FAR_CITY,
    target: ANY_CONTROL,
    async mount() {
      await load("@fesjs/fes-design/dist/fes-design.css");
      const components = { Box: (await import("@fesjs/fes-design")).FSelect };
      return vue(undefined, `<Box v-model="value" filterable placeholder="City" :options="options" />`, {
        components,
        options: labelled(CITIES),
      });
    },
  },
  "hi-ui/one": {
    ...FAR_CITY,
    target: ANY_CONTROL,
    async mount() {
      const Select = unwrapped(await import("@hi-ui/select"));
      const data = CITIES.map((title) => ({ id: title, title }));
      return react("", (value, set) => (
        <Select searchable placeholder="City" data={data} value={value} onChange={(city) => set(city)} />
      ));
    },
  },
  "react-vant/slider": {
    ...LEVEL,
    async mount() {
      const { Slider } = await import("react-vant");
      return react(10, (value, set) => <Slider value={value} onChange={set} />);
    },
  },
  "bkui/tags": {
    ...TAGS,
    target: ANY_CONTROL,
    async mount() {
      await load("bkui-vue/dist/style.css");
      const components = { Box: (await import("bkui-vue")).TagInput };
      return vue([], `<Box v-model="value" allow-create placeholder="Cargo" />`, { components });
    },
  },
  "kdesign/amount": {
    ...AMOUNT,
    async mount() {
      await load("@kdcloudjs/kdesign/dist/kdesign.css");
      const { InputNumber } = await import("@kdcloudjs/kdesign");
      const state = react("5", (value, set) => (
        <InputNumber
          decimalLength={2}
          symbol="$"
          value={value}
          onChange={({ target }) => set(target.value)}
        />
      ));
      return () => Number(state());
    },
  },
  "innovaccer/mask": {
    run: ["fill", "2125550147"],
    want: "(212) 555-0147",
    async mount() {
      await load("@innovaccer/design-system/css/dist/index.css");
      const { InputMask } = await import("@innovaccer/design-system");
      const mask = [..."(999) 999-9999"].map((one) => (one === "9" ? /\d/ : one));
      return react("", (_, set) => (
        <InputMask name="phone" placeholder="Phone" mask={mask} onChange={(_, text) => set(text)} />
      ));
    },
  },
  "nutui-react/switch": {
    ...TICK,
    async mount() {
      await load("@nutui/nutui-react/dist/style.css");
      const { Switch } = await import("@nutui/nutui-react");
      return react(false, (value, set) => <Switch checked={value} onChange={(isOn) => set(isOn)} />);
    },
  },
});
