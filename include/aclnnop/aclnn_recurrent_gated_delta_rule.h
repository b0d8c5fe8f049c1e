#ifndef FOOTHILL_ACLNNOP_ACLNN_RECURRENT_GATED_DELTA_RULE_H_
#define FOOTHILL_ACLNNOP_ACLNN_RECURRENT_GATED_DELTA_RULE_H_

/*
 * Foothill does not have this header's operators, so it declares none. It exists for clients that
 * include it without calling them.
 */
#include "aclnn/aclnn_base.h"

#endif /* FOOTHILL_ACLNNOP_ACLNN_RECURRENT_GATED_DELTA_RULE_H_ */
