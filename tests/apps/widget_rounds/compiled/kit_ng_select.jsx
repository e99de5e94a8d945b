import { casesOf, searched } from "../kit.jsx";
import { CITY, FAR_CITY, load, show, TAGS } from "../page.jsx";

import { angular } from "./frameworks.js";

const kit = casesOf(async (initial, template) => {
  await load("@ng-select/ng-select/themes/default.theme.css");
  const { debounceTime, Subject, switchMap } = await import("rxjs");
  const typed = new Subject();
  const imported = async () => ({
    imports: [
      (await import("@ng-select/ng-select")).NgSelectModule,
      (await import("@angular/common")).AsyncPipe,
    ],
  });
  return angular(initial, template, imported, {
    typed,
    found: typed.pipe(debounceTime(300), switchMap(searched)),
  });
});

show({
  "ng-select/remote": kit(
    CITY,
    null,
    `<ng-select [items]="found | async" [typeahead]="typed" [(ngModel)]="value" />`,
  ),
  "ng-select/virtual": kit(
    FAR_CITY,
    "City 1",
    `<ng-select [items]="CITIES" [virtualScroll]="true" [searchable]="false" [(ngModel)]="value" />`,
  ),
  "ng-select/created": kit(
    TAGS,
    [],
    `<ng-select [items]="COLOURS" [multiple]="true" [addTag]="true" [(ngModel)]="value" />`,
  ),
});
