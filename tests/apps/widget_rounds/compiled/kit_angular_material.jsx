import { casesOf, STAY, THREE_COLOURS, TIME } from "../kit.jsx";
import { FAR_CITY, LEVEL, load, show, TAGS } from "../page.jsx";

import { angular } from "./frameworks.js";

const kit = casesOf(async (initial, template) => {
  await load("@angular/material/prebuilt-themes/azure-blue.css");
  const imported = async () => ({
    imports: [
      (await import("@angular/material/autocomplete")).MatAutocompleteModule,
      (await import("@angular/material/chips")).MatChipsModule,
      (await import("@angular/material/datepicker")).MatDatepickerModule,
      (await import("@angular/material/input")).MatInputModule,
      (await import("@angular/material/select")).MatSelectModule,
      (await import("@angular/material/slider")).MatSliderModule,
      (await import("@angular/material/timepicker")).MatTimepickerModule,
    ],
    providers: [(await import("@angular/material/core")).provideNativeDateAdapter()],
  });
  return angular(initial, template, imported);
});
const field = (inner) => `<mat-form-field><mat-label>Order</mat-label>${inner}</mat-form-field>`;
const options = (list) =>
  `@for (one of ${list}; track one) { <mat-option [value]="one">{{ one }}</mat-option> }`;

show({
  "angular-material/plain": kit(
    FAR_CITY,
    "City 1",
    field(`<mat-select [(ngModel)]="value">${options("CITIES")}</mat-select>`),
  ),
  "angular-material/several": kit(
    THREE_COLOURS,
    [],
    field(`<mat-select multiple [(ngModel)]="value">${options("COLOURS")}</mat-select>`),
  ),
  "angular-material/search": kit(
    FAR_CITY,
    "",
    field(
      `<input matInput [matAutocomplete]="list"><mat-autocomplete #list requireSelection (optionSelected)="value = $event.option.value">${options("CITIES")}</mat-autocomplete>`,
    ),
  ),
  "angular-material/tags": kit(
    TAGS,
    [],
    field(
      `<mat-chip-grid #grid>@for (one of value; track one) { <mat-chip-row>{{ one }}</mat-chip-row> }</mat-chip-grid><input placeholder="New cargo..." [matChipInputFor]="grid" (matChipInputTokenEnd)="$event.value && value.push($event.value); $event.chipInput.clear()">`,
    ),
  ),
  "angular-material/stay": kit(
    STAY,
    [null, null],
    field(
      `<mat-date-range-input [rangePicker]="picker"><input matStartDate placeholder="Start date" [(ngModel)]="value[0]"><input matEndDate placeholder="End date" [(ngModel)]="value[1]"></mat-date-range-input><mat-datepicker-toggle matIconSuffix [for]="picker" /><mat-date-range-picker #picker />`,
    ),
  ),
  "angular-material/time": kit(
    TIME,
    null,
    field(`<input matInput [matTimepicker]="picker" [(ngModel)]="value"><mat-timepicker #picker />`),
  ),
  "angular-material/slider": kit(
    LEVEL,
    10,
    `<mat-slider><input matSliderThumb [(ngModel)]="value"></mat-slider>`,
  ),
});
