/* What the files that check the escape pass share. */
#pragma once

#include "evidence/check/checker.h"
#include "evidence/check/plan_escape.h"
#include "mir/holding.h"

/* A box in the frame, until it is known how its frees will tell. */
typedef struct {
    FunctionId function;
    ValueId site;
    Values holders; /* none if it is returned */
} MovedBox;

typedef struct {
    Holding *holding;
    Placement placement;
    LIST(MovedBox) moved;
    uint8_t *handed_up, *hosted; /* by FunctionId: counts of boxes */
    LIST(uint32_t) region_lines; /* beside the placement's regions */
} Escapes;

Escapes *escapes_of(Checker *checker);

/* A `circle`, or the parts of a `confined`, being checked. */
typedef struct {
    Checker *checker;
    const Holding *holding;
    const Graph *graph;
    const Step *witness;
    const bool *carriers; /* null if it has only lent parts */
    GuardSet guards;
    bool may_return;
    Values holders; /* in the checker's arena */
} Circle;

/* escape_circle.c */
bool check_circle(Circle *circle);
bool check_circle_is_anchored(const Circle *circle);
bool circle_has(const Circle *circle, ValueId value);
bool circle_holds(const Circle *circle, ValueId value);

/* escape_region.c */
bool check_region_statement(Checker *checker, FunctionId function, const Step *lemma);
bool check_region(Checker *checker, FunctionId function, const Step *lemma);
bool check_in_regions(Checker *checker, const Record *record, const SiteContext *site);
bool check_regions_are_served(Checker *checker);
