/* The proposals of the shape pass that have files of their own. */
#pragma once

#include "passes/proposal.h"

Proposal propose_one_arm(const Question *question);
Proposal propose_specialising(const Question *question);
